/* What an algorithm is, and what it is given. See docs/adding-an-algorithm.md. */
#ifndef ALGORITHMS_CALL_ALGORITHM_H
#define ALGORITHMS_CALL_ALGORITHM_H

#include "algorithms/call/blocks.h"
#include "algorithms/call/bounds.h"
#include "algorithms/call/graph.h"
#include "algorithms/call/peers.h"
#include "algorithms/call/sums.h"
#include "topology/layout.h"

typedef struct algorithm algorithm;

/* How a hierarchical algorithm uses a node's shared memory. */
typedef enum method {
    METHOD_AUTOMATIC,
    METHOD_FLAT,   /* on one node, each rank reads what it needs straight from all the others */
    METHOD_LEADER, /* up and down a tree; one rank a node uses the network */
    METHOD_SLICES, /* each rank works on a slice, and carries it over the network */
    METHOD_RELAY,  /* ranks write the same memory in turn: a running sum, or a pair's pieces */
    METHOD_DIRECT, /* each block goes straight to its rank */
    METHOD_PAIRS,  /* as slices, after neighbours have added their inputs in one slot */
    METHOD_PORTS,  /* each rank deals with another node */
    METHODS
} method;

extern const char *const method_names[METHODS];

/* How a rank copies into its slot. Each way gives the same bytes. */
typedef enum copy_way { COPY_STRING, COPY_VECTORS, COPY_STREAMING, COPY_WAYS } copy_way;

extern const char *const copy_names[COPY_WAYS];

/* An algorithm with its parameters. Zero leaves a parameter to the algorithm. */
typedef struct configuration {
    const algorithm *algorithm;
    const algorithm *network; /* what a hierarchical algorithm runs between nodes */
    method method;
    int radix;
    size_t segment;
    copy_way copy;
} configuration;

/* What a running world has, with the usual pool. */
#define USUAL_SLOT_LIMIT MIB

/* Whether the program's buffers may lie where a node's other ranks can load and store them. Most do
 * if libcoll_heap.so is preloaded. */
typedef enum buffer_sharing {
    NO_BUFFERS_SHARED,
    SOME_BUFFERS_SHARED,
    MOST_BUFFERS_SHARED
} buffer_sharing;

/* Where a team runs. */
typedef struct resources {
    const layout *layout;
    size_t slot_limit; /* 0 for a team without shared memory */
    bool single_copy;  /* ranks of a node can read and write each other's memory */
    buffer_sharing sharing;
} resources;

/* All that a choice may rest on. It is the same on every rank. */
typedef struct workload {
    collective collective;
    int ranks;
    size_t bytes;   /* the vector, or the mean block; 0 where sizes are hidden */
    size_t element; /* 1 where data only moves */
    bool commutative;
    resources resources;
    sum_order order;
} workload;

static inline bool workload_keeps_rank_order(const workload *work)
{
    return !work->commutative || collective_scans(work->collective) || work->order == RANK_ORDER;
}

/* One rank's view of a call. In place, an input and an output are the same span. */
typedef struct call {
    workload work;
    configuration configuration;
    group group;
    int root;
    span input, output;                 /* the vector, or this rank's own block */
    blocks input_blocks, output_blocks; /* on the sides that have a block for each rank */
    const graph *graph;                 /* of a neighbourhood collective, whose edges have those */
    sum_tree tree;                      /* of a reduction, over the group's members */
    /* A member that holds several partial sums has an input for each, so many bytes apart. */
    size_t input_stride;
} call;

/* A stretch of this member's input, as the partial sums that it stands for. */
static inline sums own_sums(const call *whole, span input)
{
    sums own = sums_of_members(&whole->tree, whole->group.me, whole->group.me + 1, input);
    own.stride = whole->input_stride;
    return own;
}

/* The longest chain of messages that wait for each other, in messages and in bytes, for a call that
 * fits one segment. A rank sends one message at a time, and receives one. */
typedef struct cost {
    double rounds, bytes;
    double burst; /* the messages of a rank that deals with all its peers at once, or else 0 */
} cost;

/* A hierarchical algorithm's part between nodes. */
typedef struct network_part {
    /* What one rank asks of the network algorithm for one segment. It has one rank if no network
     * algorithm runs. */
    workload work;
    int senders; /* the ranks of a node that use its link at once */
    /* While one of so many segments crosses the network, the next passes through the node. */
    size_t segments;
} network_part;

/* What the decision needs to know of an algorithm that uses a node's shared memory itself, and runs
 * another between nodes. Each must also take a configuration that leaves the method open. */
typedef struct hierarchy {
    const char *(*refusal)(const workload *work, const configuration *how);
    bool (*keeps_order)(const workload *work, const configuration *how);
    /* The configuration with the method and segment that it comes to for this work. */
    configuration (*in_effect)(const workload *work, const configuration *how);
    network_part (*network)(const workload *work, const configuration *how);
    /* Whether the configuration's segment makes a difference that is worth measuring. */
    bool (*minds_segment)(const workload *work, const configuration *how);
    unsigned one_node_methods; /* those that it refuses for all work across nodes */
} hierarchy;

struct algorithm {
    const char *name;
    bool needs_commutative;
    bool has_own_order; /* it does not add along the tree of sums.h */
    bool takes_radix;
    bool writes_slots; /* so it takes a way of copying */
    /* It needs only the sizes of a rank's own blocks. Others get the short blocks of gatherv,
     * scatterv and alltoallv padded to one size, and the long ones go straight to their ranks. */
    bool takes_hidden_sizes;
    /* Its messages run straight between the users' buffers, so it suits bounds.h. Those that take
     * hidden sizes must, without saying so. */
    bool takes_bounds;
    bool needs_crossings; /* it has use for those of graph.h, which cost a team time to learn */
    void (*build)(builder *plan, const call *call);
    cost (*cost)(const workload *work, const configuration *how);
    /* Where sizes are hidden. NULL if blocks of all lengths take one route. */
    length_limits (*limits)(const workload *work, const configuration *how);
    /* Only a hierarchical algorithm has these two. Its cost is that of its messages alone. */
    const hierarchy *hierarchy;
    unsigned methods; /* a bit for each */
};

#define METHOD_BIT(name) (1U << METHOD_##name)

static inline bool algorithm_has_method(const algorithm *taker, method way)
{
    return way == METHOD_AUTOMATIC || taker->methods & 1U << way;
}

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
/* Whether the configuration adds in the order that the work asks for. All that do give the same
 * bits. */
bool configuration_keeps_order(const configuration *how, const workload *work);

#endif
