/* The interface between an algorithm and the rest of libcoll. An algorithm is a constant struct
 * with a function that writes one rank's plan for a call, and one that declares its cost. build.c
 * calls the first, and tuning/ the second. Both must depend only on their arguments, and must not
 * communicate: each rank builds its plan alone, and the plans have to fit together. See
 * docs/internals/adding-an-algorithm.md. */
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
    /* Ranks write the same memory one after another: a running sum, or a pair's pieces. */
    METHOD_RELAY,
    METHOD_DIRECT, /* each block goes straight to its rank */
    METHOD_PAIRS,  /* like slices, after each two neighbours have added their inputs in one slot */
    METHOD_PORTS,  /* each rank of a node deals with a different other node */
    METHODS
} method;

extern const char *const method_names[METHODS];

/* How a rank copies into its slot. Each way gives the same bytes. */
typedef enum copy_way { COPY_STRING, COPY_VECTORS, COPY_STREAMING, COPY_WAYS } copy_way;

extern const char *const copy_names[COPY_WAYS];

/* An algorithm with its parameters. A parameter that is zero gets the algorithm's default. */
typedef struct configuration {
    const algorithm *algorithm;
    const algorithm *network; /* what a hierarchical algorithm runs between nodes */
    method method;
    int radix;
    size_t segment;
    copy_way copy;
} configuration;

/* The slot limit of a job that has the default pool size. */
#define USUAL_SLOT_LIMIT MIB

/* Whether the program's buffers may lie where a node's other ranks can load and store them. Most do
 * if libcoll_heap.so is preloaded. */
typedef enum buffer_sharing {
    NO_BUFFERS_SHARED,
    SOME_BUFFERS_SHARED,
    MOST_BUFFERS_SHARED
} buffer_sharing;

/* What a team has to work with: its layout, and the kinds of memory access on its nodes. */
typedef struct resources {
    const layout *layout;
    size_t slot_limit; /* the longest slot; 0 for a team without shared memory */
    bool single_copy;  /* ranks of a node can read and write each other's memory */
    buffer_sharing sharing;
} resources;

/* A *workload* is everything about a call that the choice of algorithm may depend on. It is the
 * same on every rank. */
typedef struct workload {
    collective collective;
    int ranks;
    size_t bytes;   /* the vector, or the mean block; 0 where sizes are hidden */
    size_t element; /* the bytes of an element; 1 if the call does not reduce */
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
    blocks input_blocks, output_blocks; /* on each side that has a block for each rank */
    /* for a neighbourhood collective, which has a block for each edge */
    const graph *graph;
    /* for a reduction: the order in which the group's members are added */
    sum_tree tree;
    /* If this member's input is several partial sums (sums.h), they lie this many bytes apart. */
    size_t input_stride;
} call;

/* Returns a range of this member's input as the partial sums that it stands for. */
static inline sums own_sums(const call *whole, span input)
{
    sums own = sums_of_members(&whole->tree, whole->group.me, whole->group.me + 1, input);
    own.stride = whole->input_stride;
    return own;
}

/* An algorithm's declared cost, for a call that fits in one segment: the messages and the bytes on
 * the longest chain of dependent messages. A rank is taken to send one message at a time, and to
 * receive one. */
typedef struct cost {
    double rounds, bytes;
    /* If a rank deals with all its peers at once, the number of its messages; otherwise 0. */
    double burst;
} cost;

/* A hierarchical algorithm's part between nodes. */
typedef struct network_part {
    /* The workload that one rank gives the network algorithm for one segment. Its `ranks` is 1 if
     * no network algorithm runs. */
    workload work;
    int senders; /* the ranks of a node that use its link at once */
    /* The number of segments. While one crosses the network, the next passes through the node. */
    size_t segments;
} network_part;

/* The hooks of a *hierarchical* algorithm: one that uses a node's shared memory itself, and runs
 * another algorithm between nodes. tuning/ calls them. Each hook must also accept a configuration
 * whose method is METHOD_AUTOMATIC. */
typedef struct hierarchy {
    const char *(*refusal)(const workload *work, const configuration *how);
    bool (*keeps_order)(const workload *work, const configuration *how);
    /* Returns the configuration with the method and segment that would really be used for this
     * work. */
    configuration (*in_effect)(const workload *work, const configuration *how);
    network_part (*network)(const workload *work, const configuration *how);
    /* Whether the configuration's segment makes a difference that is worth measuring. */
    bool (*minds_segment)(const workload *work, const configuration *how);
    unsigned one_node_methods; /* a bit for each method that is always refused across nodes */
} hierarchy;

struct algorithm {
    const char *name;
    bool needs_commutative;
    bool has_own_order; /* the algorithm does not add along the tree of sums.h */
    bool takes_radix;
    bool writes_slots; /* the algorithm uses slots, so it takes the `copy` parameter */
    /* The algorithm needs only the sizes of a rank's own blocks. For any other algorithm, build.c
     * pads the short blocks of gatherv, scatterv, alltoallv and alltoallw to one size, and sends
     * the long ones straight to their ranks. */
    bool takes_hidden_sizes;
    /* The algorithm's messages run straight between the users' buffers, so its plans may be built
     * for bounds (bounds.h). An algorithm that sets takes_hidden_sizes must suit bounds too, and
     * need not set this flag. */
    bool takes_bounds;
    /* The algorithm uses the graph's crossings (graph.h), which take a team time to exchange. */
    bool needs_crossings;
    void (*build)(builder *plan, const call *call);
    cost (*cost)(const workload *work, const configuration *how);
    /* For collectives that hide their sizes: the lengths at which a block changes its route. If
     * NULL, configuration_limits uses the padding, or else one route for all lengths. */
    length_limits (*limits)(const workload *work, const configuration *how);
    /* NULL unless the algorithm is hierarchical. In that case `cost` covers only its messages
     * between nodes. */
    const hierarchy *hierarchy;
    unsigned methods; /* METHOD_BIT of each method that the algorithm has */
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

/* Returns why the configuration cannot do this work, or NULL if it can. */
const char *configuration_refusal(const configuration *how, const workload *work);
/* Whether the configuration adds in the order that the work asks for. All configurations that do so
 * give bitwise equal results. */
bool configuration_keeps_order(const configuration *how, const workload *work);

#endif
