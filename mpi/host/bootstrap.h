/* Implements the runtime's bootstrap interface with the host MPI's own calls. The runtime uses it
 * to exchange data when it starts or ends the job, and when it makes a team that has no parent. The
 * exchanges block, and are collective over the communicator. */
#ifndef MPI_HOST_BOOTSTRAP_H
#define MPI_HOST_BOOTSTRAP_H

#include "mpi/host/library.h"
#include "transport/bootstrap/bootstrap.h"

/* The communicator must outlast the bootstrap's use. */
bootstrap communicator_bootstrap(MPI_Comm *comm);
/* The bootstrap of the whole job, on the program's own world. It has static state, so only one may
 * be in use. */
bootstrap world_bootstrap(MPI_Comm *world);

#endif
