/* The GPU runtimes that the process has loaded, at any time. */
#ifndef MPI_GPU_RUNTIMES_H
#define MPI_GPU_RUNTIMES_H

#include "mpi/gpu/driver.h"

/* Looks for newly loaded ones, which is quick unless the process has loaded something. Without one,
 * all buffers are host memory. */
bool gpu_runtime_is_loaded(void);
/* Among those found so far. NULL for host memory. */
const gpu_driver *gpu_owner_of(const void *address);

#endif
