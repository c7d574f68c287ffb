/* libcoll's trades, by the MPI library's own collectives. */
#ifndef MPI_HOST_BOOTSTRAP_H
#define MPI_HOST_BOOTSTRAP_H

#include "mpi/host/library.h"
#include "transport/bootstrap/bootstrap.h"

/* The communicator must outlast the bootstrap's use. */
bootstrap communicator_bootstrap(MPI_Comm *comm);
/* For the job, on the program's own world. There is one at a time. */
bootstrap world_bootstrap(MPI_Comm *world);

#endif
