/* Calls in a job that may use GPUs. Ranks may differ in where their buffers lie, so a rank stages a
 * short device buffer alone, and all agree to leave a long one to the host. */
#ifndef MPI_CALLS_DEVICE_BUFFERS_H
#define MPI_CALLS_DEVICE_BUFFERS_H

#include "mpi/calls/translation.h"
#include "mpi/gpu/mirror.h"

/* For a call that is translated. Points it at mirrors where it needs them, which are for
 * mirrors_close whatever it returns: an MPI error class, which it has not raised, or FOR_HOST. */
int device_buffers_prepare(translation *work, mirrors *staged);

#endif
