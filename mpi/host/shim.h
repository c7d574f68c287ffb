/* The "host transport": an implementation of the shim, libcoll's interface for point-to-point
 * messages, with the host's MPI_Isend and MPI_Irecv on a private copy of the world. The runtime
 * opens it in place of UCX, for instance on a fabric that UCX cannot drive. The helper thread may
 * use it only if all ranks have MPI_THREAD_MULTIPLE. */
#ifndef MPI_HOST_SHIM_H
#define MPI_HOST_SHIM_H

#include "transport/network/shim.h"

/* Opens the process's one host shim. Collective over the job. */
coll_status host_shim_open(shim **opened);

#endif
