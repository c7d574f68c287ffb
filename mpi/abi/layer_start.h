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
    word all;          /* MPI_COMM_WORLD, or its like where the program has only sessions */
    bool misses_waits; /* a library in front has a wait or test function of its own */
} layer_arguments;

typedef struct running_layer {
    /* The program is about to enter MPI_Finalize, whose callbacks are still served. */
    void (*before_finalize)(void);
    /* All ranks call it together, while the MPI library still works. */
    void (*stop)(void);
    /* All its members call it together, for a communicator that was made from a group. */
    void (*adopt)(word comm);
} running_layer;

/* All ranks call it together. It serves on all of them, or returns NULL on all. */
typedef const running_layer *layer_starter(const layer_arguments *from);
__attribute__((visibility("default"))) layer_starter coll_mpi_start_layer;

#endif
