/* The layer's access to the dispatch tables of the preloaded library (mpi/abi/layer_start.h). An
 * entry point named serve_<symbol> takes a call over with INSTALL, and passes it on with NEXT.
 * `dispatch` is set once when the layer starts; the tables' entries are atomic. */
#ifndef MPI_HOST_DISPATCH_H
#define MPI_HOST_DISPATCH_H

#include "mpi/abi/abi.h"
#include "mpi/abi/layer_start.h"

#include <stdatomic.h>

extern entry_tables dispatch __attribute__((visibility("hidden")));

/* The next definition of `symbol` after libcoll's, cast to the type of serve_<symbol>. */
#define NEXT(symbol)                                                                               \
    ((__typeof__(&serve_##symbol))atomic_load_explicit(&dispatch.next[ENTRY_##symbol],             \
                                                       memory_order_relaxed))
#define INSTALL(symbol, ...) dispatch.served[ENTRY_##symbol] = (function)serve_##symbol;

#endif
