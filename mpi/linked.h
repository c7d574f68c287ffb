/* Access to the MPI layer for libcoll's own tools, which link it in (the target coll_mpi_<abi>) and
 * do not preload it. In such a tool MPI_X is libcoll's function and PMPI_X is the host MPI's, as in
 * any program, and the runtime can be called directly too. */
#ifndef MPI_LINKED_H
#define MPI_LINKED_H

#include <coll/coll.h>
#include <mpi.h>

/* Returns the team that serves a communicator, or NULL if the host serves it. Collective over the
 * communicator. The team belongs to the communicator, so the caller must not free it. */
coll_team *mpi_team_of(MPI_Comm comm);

#endif
