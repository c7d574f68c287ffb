/* Tracks which GPU runtimes the process has loaded. A program may load one at any time, so the call
 * path checks again before it asks who owns a buffer. Any thread may call these functions. */
#ifndef MPI_GPU_RUNTIMES_H
#define MPI_GPU_RUNTIMES_H

#include "mpi/gpu/driver.h"

/* Whether any GPU runtime is loaded; if none is, all buffers are host memory. This is quick unless
 * the process has loaded a library since the last call. */
bool gpu_runtime_is_loaded(void);
/* The driver that owns the address, among those that gpu_runtime_is_loaded has found. NULL for host
 * memory. */
const gpu_driver *gpu_owner_of(const void *address);

#endif
