/* Reads a communicator's Cartesian, graph or distributed-graph topology from the host, for the
 * neighbourhood collectives. communicator.c calls both functions when it attaches a team to such a
 * communicator. Both are collective over the team. */
#ifndef MPI_COMMUNICATORS_PROCESS_TOPOLOGY_H
#define MPI_COMMUNICATORS_PROCESS_TOPOLOGY_H

#include "mpi/host/library.h"

#include <coll/coll.h>

/* Gives the topology to the communicator's new team. A failure breaks the team. `kind` comes from
 * the constructor, since Open MPI 5's MPI_Topo_test reports MPI_CART for a graph that was made from
 * a grid. */
void process_topology_pass_on(MPI_Comm comm, int kind, coll_team *team);
/* MPI libraries let a rank without edges skip neighbourhood calls, which would put it out of step
 * with its team. If there is such a rank, this returns a copy of the team for those calls alone. */
coll_team *process_topology_edge_team(coll_team *team);

#endif
