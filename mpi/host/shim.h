/* The shim's second back end: the host's own messages, on a private copy of the world. */
#ifndef MPI_HOST_SHIM_H
#define MPI_HOST_SHIM_H

#include "transport/network/shim.h"

/* All ranks call it together. */
coll_status host_shim_open(shim **opened);

#endif
