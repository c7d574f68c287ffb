/* Finds the layer's start function for attach.c. There are two implementations: load_layer.c loads
 * libcoll/<abi>.so from beside the preloaded library, and mpi/linked.c serves the tools, which have
 * the layer linked in. A layer is never unloaded. */
#ifndef MPI_PRELOAD_LOAD_LAYER_H
#define MPI_PRELOAD_LOAD_LAYER_H

#include "mpi/abi/layer_start.h"

/* Returns NULL and sets *failure to the reason if the layer cannot be loaded. */
layer_starter *layer_load(const char *abi, const char **failure);

#endif
