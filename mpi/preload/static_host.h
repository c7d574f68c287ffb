/* Supports a program that links a static MPI after -lcoll_mpi. It has that MPI's own functions, and
 * libcoll stays out of it. Only its call that starts MPI can still be bound to libcoll's, and then
 * the linker has left the MPI's version of that call out. entries.c gets a replacement here. */
#ifndef MPI_PRELOAD_STATIC_HOST_H
#define MPI_PRELOAD_STATIC_HOST_H

#include "mpi/abi/entries.h"

/* Returns a function that does the work of the init call `name` through PMPI_Init or
 * PMPI_Init_thread. Returns NULL for any other name, or if there is no MPI. */
function static_host_init(const char *name);

#endif
