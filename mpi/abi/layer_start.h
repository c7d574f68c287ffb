/* The interface between the two halves of libcoll behind an MPI. The preloaded library
 * (mpi/preload/) links only libc and forwards each MPI call through a table. The "layer" (the rest
 * of mpi/, with the runtime) serves the calls. It is a separate shared object for each ABI, which
 * the preloaded library loads and starts once, after the host MPI has started. */
#ifndef MPI_ABI_LAYER_START_H
#define MPI_ABI_LAYER_START_H

#include "mpi/abi/entries.h"

#include <stdbool.h>

/* Two tables of functions, each indexed by `entry`. */
typedef struct entry_tables {
    /* The next definition of each symbol after libcoll's: a profiler's, or the host's. */
    _Atomic(function) *next;
    /* Where the program's calls go: to the next definition, until the layer installs its own
     * here. */
    _Atomic(function) *served;
} entry_tables;

typedef struct layer_arguments {
    entry_tables tables;
    word all;          /* MPI_COMM_WORLD or, with only sessions, a communicator of all ranks */
    bool misses_waits; /* a library loaded before libcoll wraps a wait or test function */
} layer_arguments;

typedef struct running_layer {
    /* The program is about to enter MPI_Finalize, whose callbacks are still served. */
    void (*before_finalize)(void);
    /* Stops the layer. Collective over the job, and called while the MPI library still works. */
    void (*stop)(void);
    /* Gives a team to a communicator that MPI_Comm_create_from_group has made. Collective over that
     * communicator. */
    void (*adopt)(word comm);
} running_layer;

/* Starts the layer. Collective over the job: it succeeds on all ranks, or returns NULL on all. */
typedef const running_layer *layer_starter(const layer_arguments *from);
__attribute__((visibility("default"))) layer_starter coll_mpi_start_layer;

#endif
