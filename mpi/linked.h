/* For libcoll's own tools, which link the MPI layer in (the target coll_mpi_<abi>). There MPI_X is
 * libcoll's and PMPI_X is the host's, as in any program, and the runtime can be called too. */
#ifndef MPI_LINKED_H
#define MPI_LINKED_H

#include <coll/coll.h>
#include <mpi.h>

/* The team that serves a communicator, or NULL where the host does. All its ranks call together.
 * The team is the communicator's: do not free it. */
coll_team *mpi_team_of(MPI_Comm comm);

#endif
