/* What the preloaded library hands to the layer. The first links libc alone, and passes each call
 * on through a table. The second serves the calls, and is loaded once the host MPI has started. */
#ifndef MPI_ABI_LAYER_START_H
#define MPI_ABI_LAYER_START_H

#include "mpi/abi/entries.h"

#include <stdbool.h>

/* Both have a place for each `entry`. */
typedef struct entry_tables {
    /* The definition behind libcoll's: a profiler's, or the host's. */
    _Atomic(function) *next;
    /* Where the program's calls go: to the next definition, until the layer puts its own here. */
    _Atomic(function) *served;
} entry_tables;

typedef struct layer_arguments {
    entry_tables tables;
    const char *site_table; /* or NULL */
    bool misses_waits;      /* a library in front has a wait or test function of its own */
} layer_arguments;

/* All ranks call it together. It serves on all of them, or on none. */
typedef void layer_starter(const layer_arguments *from);
__attribute__((visibility("default"))) layer_starter coll_mpi_start_layer;

#endif
