/* Looks in /dev and /sys for the node's GPUs and network adapters, without loading any driver.
 * mpi/start.c asks once, to decide whether buffers need checking and which transport to use. The
 * answers are local, and may differ between ranks. */
#ifndef MPI_HOST_DEVICES_H
#define MPI_HOST_DEVICES_H

#include <stdbool.h>

/* Whether this process may use a GPU, so that its buffers may be device memory. */
bool devices_include_gpu(void);
/* Whether the node has a fabric that the host may drive and UCX does not. */
bool devices_need_host_transport(void);

#endif
