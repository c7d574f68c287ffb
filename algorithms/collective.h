/* The seventeen collectives, and what sets them apart. */
#ifndef ALGORITHMS_COLLECTIVE_H
#define ALGORITHMS_COLLECTIVE_H

#include "support/basics.h"

typedef enum collective {
    BARRIER,
    BCAST,
    REDUCE,
    ALLREDUCE,
    REDUCE_SCATTER,
    REDUCE_SCATTER_BLOCK,
    SCAN,
    EXSCAN,
    GATHER,
    GATHERV,
    SCATTER,
    SCATTERV,
    ALLGATHER,
    ALLGATHERV,
    ALLTOALL,
    ALLTOALLV,
    ALLTOALLW,
    COLLECTIVES
} collective;

extern const char *const collective_names[COLLECTIVES];

/* Where one rank's block lies in a buffer. */
typedef struct extent {
    ptrdiff_t offset;
    size_t bytes;
} extent;

static inline bool collective_reduces(collective kind)
{
    return kind >= REDUCE && kind <= EXSCAN;
}
static inline bool collective_gathers(collective kind)
{
    return kind == GATHER || kind == GATHERV;
}
static inline bool collective_scatters(collective kind)
{
    return kind == SCATTER || kind == SCATTERV;
}
static inline bool collective_is_alltoall(collective kind)
{
    return kind >= ALLTOALL;
}

static inline bool collective_has_root(collective kind)
{
    return kind == BCAST || kind == REDUCE || collective_gathers(kind) || collective_scatters(kind);
}

/* The input holds a block for each rank (in a scatter, the root's alone). */
static inline bool collective_splits_input(collective kind)
{
    return kind == REDUCE_SCATTER || kind == REDUCE_SCATTER_BLOCK || collective_scatters(kind) ||
           collective_is_alltoall(kind);
}

/* The output holds a block from each rank (in a gather, the root's alone). */
static inline bool collective_splits_output(collective kind)
{
    return kind >= GATHER && !collective_scatters(kind);
}

/* Its size is that of one rank's block, not of a whole vector. */
static inline bool collective_has_blocks(collective kind)
{
    return collective_splits_input(kind) || collective_splits_output(kind);
}

/* Only the two ends of a block know its size, so no choice may rest on sizes. */
static inline bool collective_hides_sizes(collective kind)
{
    return kind == GATHERV || kind == SCATTERV || kind == ALLTOALLV || kind == ALLTOALLW;
}

static inline bool collective_is_irregular(collective kind)
{
    return collective_hides_sizes(kind) || kind == ALLGATHERV || kind == REDUCE_SCATTER;
}

/* All ranks know that no data moves. */
static inline bool collective_does_nothing(collective kind, size_t bytes)
{
    return bytes == 0 && kind != BARRIER && !collective_is_irregular(kind);
}

#endif
