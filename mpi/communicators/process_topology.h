/* Reads a communicator's Cartesian, graph or distributed-graph topology from the host. */
#ifndef MPI_COMMUNICATORS_PROCESS_TOPOLOGY_H
#define MPI_COMMUNICATORS_PROCESS_TOPOLOGY_H

#include "mpi/host/library.h"

#include <coll/coll.h>

/* Gives it to the communicator's new team, if there is one and the team has not inherited it. All
 * members call it together. A failure breaks the team. */
void process_topology_pass_on(MPI_Comm comm, coll_team *team);

#endif
