/* The list of collectives, and the traits that set them apart. All layers from algorithms/ up test
 * a collective's traits with these functions. Everything here is constant. */
#ifndef ALGORITHMS_CALL_COLLECTIVE_H
#define ALGORITHMS_CALL_COLLECTIVE_H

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
    NEIGHBOR_ALLGATHER,
    NEIGHBOR_ALLGATHERV,
    NEIGHBOR_ALLTOALL,
    NEIGHBOR_ALLTOALLV,
    NEIGHBOR_ALLTOALLW,
    COLLECTIVES
} collective;

/* The number of collectives that run among all ranks. They come before the neighbourhood ones. */
#define DENSE_COLLECTIVES NEIGHBOR_ALLGATHER

extern const char *const collective_names[COLLECTIVES];

/* Where one rank's block lies in a buffer. */
typedef struct extent {
    ptrdiff_t offset;
    size_t bytes;
} extent;

typedef enum collective_trait {
    REDUCES = 1 << 0,
    FROM_ROOT = 1 << 1,
    TO_ROOT = 1 << 2,
    SPLITS_INPUT =
        1 << 3, /* the input holds a block for each rank; in a rooted call, only at the root */
    /* the output holds a block from each rank; in a rooted call, only at the root */
    SPLITS_OUTPUT = 1 << 4,
    IRREGULAR = 1 << 5, /* blocks may differ in length */
    /* Only a block's sender and receiver know its length, so the choice of algorithm must not
     * depend on it. */
    HIDES_SIZES = 1 << 6,
    SCANS_RANKS = 1 << 7, /* a rank's result comes from the ranks before it */
    /* Both sides have a block for each edge of a graph, in place of each rank. */
    ALONG_EDGES = 1 << 8 | SPLITS_INPUT | SPLITS_OUTPUT | IRREGULAR | HIDES_SIZES,
} collective_trait;

/* The table is in the header, so that the compiler can fold an entry point's tests of its own
 * collective. */
static const uint16_t collective_traits[COLLECTIVES] = {
    [BARRIER] = 0,
    [BCAST] = FROM_ROOT,
    [REDUCE] = REDUCES | TO_ROOT,
    [ALLREDUCE] = REDUCES,
    [REDUCE_SCATTER] = REDUCES | SPLITS_INPUT | IRREGULAR,
    [REDUCE_SCATTER_BLOCK] = REDUCES | SPLITS_INPUT,
    [SCAN] = REDUCES | SCANS_RANKS,
    [EXSCAN] = REDUCES | SCANS_RANKS,
    [GATHER] = TO_ROOT | SPLITS_OUTPUT,
    [GATHERV] = TO_ROOT | SPLITS_OUTPUT | IRREGULAR | HIDES_SIZES,
    [SCATTER] = FROM_ROOT | SPLITS_INPUT,
    [SCATTERV] = FROM_ROOT | SPLITS_INPUT | IRREGULAR | HIDES_SIZES,
    [ALLGATHER] = SPLITS_OUTPUT,
    [ALLGATHERV] = SPLITS_OUTPUT | IRREGULAR,
    [ALLTOALL] = SPLITS_INPUT | SPLITS_OUTPUT,
    [ALLTOALLV] = SPLITS_INPUT | SPLITS_OUTPUT | IRREGULAR | HIDES_SIZES,
    [ALLTOALLW] = SPLITS_INPUT | SPLITS_OUTPUT | IRREGULAR | HIDES_SIZES,
    [NEIGHBOR_ALLGATHER] = ALONG_EDGES,
    [NEIGHBOR_ALLGATHERV] = ALONG_EDGES,
    [NEIGHBOR_ALLTOALL] = ALONG_EDGES,
    [NEIGHBOR_ALLTOALLV] = ALONG_EDGES,
    [NEIGHBOR_ALLTOALLW] = ALONG_EDGES};

static inline bool collective_has_all(collective kind, unsigned traits)
{
    return (collective_traits[kind] & traits) == traits;
}

static inline bool collective_has_any(collective kind, unsigned traits)
{
    return collective_traits[kind] & traits;
}

static inline bool collective_reduces(collective kind)
{
    return collective_has_all(kind, REDUCES);
}

static inline bool collective_scans(collective kind)
{
    return collective_has_all(kind, SCANS_RANKS);
}

static inline bool collective_gathers(collective kind)
{
    return collective_has_all(kind, TO_ROOT | SPLITS_OUTPUT);
}

static inline bool collective_scatters(collective kind)
{
    return collective_has_all(kind, FROM_ROOT | SPLITS_INPUT);
}

static inline bool collective_is_alltoall(collective kind)
{
    return collective_has_all(kind, SPLITS_INPUT | SPLITS_OUTPUT);
}

static inline bool collective_has_root(collective kind)
{
    return collective_has_any(kind, FROM_ROOT | TO_ROOT);
}

static inline bool collective_splits_input(collective kind)
{
    return collective_has_all(kind, SPLITS_INPUT);
}

static inline bool collective_splits_output(collective kind)
{
    return collective_has_all(kind, SPLITS_OUTPUT);
}

static inline bool collective_has_blocks(collective kind)
{
    return collective_has_any(kind, SPLITS_INPUT | SPLITS_OUTPUT);
}

static inline bool collective_hides_sizes(collective kind)
{
    return collective_has_all(kind, HIDES_SIZES);
}

static inline bool collective_is_irregular(collective kind)
{
    return collective_has_all(kind, IRREGULAR);
}

static inline bool collective_runs_on_graph(collective kind)
{
    return collective_has_all(kind, ALONG_EDGES);
}

/* Whether a rank sends the same block along all its edges. */
static inline bool collective_sends_one_block(collective kind)
{
    return kind == NEIGHBOR_ALLGATHER || kind == NEIGHBOR_ALLGATHERV;
}

/* Whether the caller passes a count for each edge, on the output side or else on the input side. */
static inline bool collective_lists_edge_counts(collective kind, bool output)
{
    return kind == NEIGHBOR_ALLTOALLV || kind == NEIGHBOR_ALLTOALLW ||
           (kind == NEIGHBOR_ALLGATHERV && output);
}

/* Whether the call is empty, in a way that all ranks can tell. */
static inline bool collective_does_nothing(collective kind, size_t bytes)
{
    return bytes == 0 && kind != BARRIER && !collective_is_irregular(kind);
}

#endif
