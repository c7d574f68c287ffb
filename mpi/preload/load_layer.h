/* Finds the layer: load_layer.c loads its file, and mpi/linked.c has it linked in. */
#ifndef MPI_PRELOAD_LOAD_LAYER_H
#define MPI_PRELOAD_LOAD_LAYER_H

#include "mpi/abi/layer_start.h"

/* NULL, and the reason, if it cannot be had. */
layer_starter *layer_load(const char *abi, const char **failure);

#endif
