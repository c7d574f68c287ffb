/* The preloaded library's tables, through which the layer takes calls over and passes them on. */
#ifndef MPI_HOST_DISPATCH_H
#define MPI_HOST_DISPATCH_H

#include "mpi/abi/abi.h"
#include "mpi/abi/layer_start.h"

#include <stdatomic.h>

extern entry_tables dispatch __attribute__((visibility("hidden")));

/* The definition behind libcoll's. It has the type of the layer's own, which is serve_<symbol>. */
#define NEXT(symbol)                                                                               \
    ((__typeof__(&serve_##symbol))atomic_load_explicit(&dispatch.next[ENTRY_##symbol],             \
                                                       memory_order_relaxed))
#define INSTALL(symbol, ...) dispatch.served[ENTRY_##symbol] = (function)serve_##symbol;

#endif
