/* What an algorithm is, and what it is given. docs/adding-an-algorithm.md shows how to write one.
 */
#ifndef ALGORITHMS_ALGORITHM_H
#define ALGORITHMS_ALGORITHM_H

#include "algorithms/blocks.h"
#include "algorithms/peers.h"
#include "topology/layout.h"

typedef struct algorithm algorithm;

/* How two_level uses a node's shared memory. */
typedef enum method {
    METHOD_AUTOMATIC,
    METHOD_FLAT,   /* on one node, each rank reads what it needs straight from all the others */
    METHOD_LEADER, /* up and down a tree; one rank a node uses the network */
    METHOD_SLICES, /* each rank works on a slice, and carries it over the network */
    METHOD_RELAY,  /* ranks write the same memory in turn: a running sum, or a pair's pieces */
    METHOD_DIRECT, /* each block goes straight to its rank: by one copy inside a node, or a message
                    */
    METHODS
} method;

extern const char *const method_names[METHODS];

/* An algorithm with its parameters. Zero leaves a parameter to the algorithm. */
typedef struct configuration {
    const algorithm *algorithm;
    const algorithm *network; /* two_level's algorithm between nodes */
    method method;
    int radix;
    size_t segment;
} configuration;

/* What a running world has, with the usual pool. */
#define USUAL_SLOT_LIMIT MIB

/* Where a team runs. */
typedef struct resources {
    const layout *layout;
    size_t slot_limit; /* 0 for a team without shared memory */
    bool single_copy;  /* ranks of a node can read and write each other's memory */
} resources;

/* All that a choice may rest on. It is the same on every rank. */
typedef struct workload {
    collective collective;
    int ranks;
    size_t bytes;   /* the vector, or the mean block; 0 where sizes are hidden */
    size_t element; /* 1 where data only moves */
    bool commutative;
    resources resources;
} workload;

static inline bool workload_keeps_rank_order(const workload *work)
{
    return !work->commutative || collective_scans(work->collective);
}

/* One rank's view of a call. In place, an input and an output are the same span. */
typedef struct call {
    workload work;
    configuration configuration;
    group group;
    int root;
    span input, output;                 /* the vector, or this rank's own block */
    blocks input_blocks, output_blocks; /* on the sides that have a block for each rank */
} call;

/* The longest chain of messages that wait for each other, in messages and in bytes, for a call that
 * fits one segment. A rank sends one message at a time, and receives one. */
typedef struct cost {
    double rounds, bytes;
    double burst; /* the messages of a rank that deals with all its peers at once, or else 0 */
} cost;

struct algorithm {
    const char *name;
    bool needs_commutative;
    bool takes_radix;
    /* It needs only the sizes of a rank's own blocks. Others get the short blocks of gatherv,
     * scatterv and alltoallv padded to one size, and the long ones go straight to their ranks. */
    bool takes_hidden_sizes;
    unsigned methods; /* a bit for each; only two_level has any */
    void (*build)(builder *plan, const call *call);
    cost (*cost)(const workload *work, const configuration *how);
};

static inline int radix_of(const configuration *how, int ranks)
{
    return more(2, fewer(how->radix, ranks));
}

static inline cost cost_sum(cost a, cost b)
{
    return (cost){a.rounds + b.rounds, a.bytes + b.bytes, a.burst + b.burst};
}

/* Why the configuration cannot do this work, or NULL. */
const char *configuration_refusal(const configuration *how, const workload *work);
cost configuration_cost(const configuration *how, const workload *work);

#endif
