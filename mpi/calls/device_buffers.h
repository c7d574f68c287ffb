/* Handles buffers in GPU memory; call_serve uses it in a job that may use GPUs. Ranks may differ in
 * where their buffers lie. A rank stages a short device buffer through host memory without telling
 * the others. For a call that may be long, the ranks may run an allreduce to agree on leaving it to
 * the host MPI, so all ranks must come here for such a call. */
#ifndef MPI_CALLS_DEVICE_BUFFERS_H
#define MPI_CALLS_DEVICE_BUFFERS_H

#include "mpi/calls/translation.h"
#include "mpi/gpu/mirror.h"

/* Redirects the device buffers of a translated call to mirrors in host memory. Returns an MPI error
 * class, which it has not raised, or FOR_HOST. The caller must pass `staged` to mirrors_close
 * whatever the result. */
int device_buffers_prepare(translation *work, mirrors *staged);

#endif
