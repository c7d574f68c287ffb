/* A program that links a static MPI after -lcoll_mpi has that MPI's own functions, and libcoll
 * stays out of it. Only its call that starts MPI can still be bound to libcoll's, and then the
 * linker has left the MPI's version of that call out. */
#ifndef MPI_PRELOAD_STATIC_HOST_H
#define MPI_PRELOAD_STATIC_HOST_H

#include "mpi/abi/entries.h"

/* What does the work of such a call; NULL for any other name, or without such an MPI. */
function static_host_init(const char *name);

#endif
