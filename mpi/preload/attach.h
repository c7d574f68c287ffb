/* What lies between the host's init and the layer's start: checks that this is the right MPI, and
 * that every rank has libcoll. */
#ifndef MPI_PRELOAD_ATTACH_H
#define MPI_PRELOAD_ATTACH_H

#include "mpi/abi/layer_start.h"

/* Call after the host's init. Starts the layer if all ranks can. */
void attach(layer_arguments *arguments);

#endif
