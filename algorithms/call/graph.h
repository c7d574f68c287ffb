/* One rank's part of the graph on which a team's neighbourhood collectives run. Such a call has a
 * block for each edge. Between two ranks, the k-th outgoing edge matches the k-th incoming one. On
 * a Cartesian grid, what is sent in one direction arrives from the opposite one.
 *
 * runtime/teams/ creates the graph, and exchanges what the graph_learn functions need; nothing here
 * communicates. After that the graph is read-only, and copies of the team share it by reference
 * counting. */
#ifndef ALGORITHMS_CALL_GRAPH_H
#define ALGORITHMS_CALL_GRAPH_H

#include "algorithms/call/bounds.h"
#include "topology/layout.h"

/* These also index the two sides of a call: OUTGOING is its input, and INCOMING its output. */
enum { OUTGOING, INCOMING, DIRECTIONS };
/* The most edges that the offsets of numbered blocks (bounds.h) can encode. */
enum { MOST_EDGES = (1 << (63 - BLOCK_NUMBER_SHIFT)) - 2 };

typedef struct neighbor_lists {
    int degrees[DIRECTIONS];
    const int *peers[DIRECTIONS]; /* the rank for each block; negative for none */
    bool is_cartesian;            /* blocks 2d and 2d + 1 are the two directions of dimension d */
} neighbor_lists;

typedef enum edge_reach { TO_SELF, ON_NODE, OFF_NODE } edge_reach;

typedef struct edge {
    int peer, block;
    /* `turn` is this edge's index among the `repeats` edges between the same two ranks. */
    int turn, repeats;
    /* For an edge inside a node: `place` is its index among the `places` edges from its sender to
     * the node's other ranks. On the receiver, `places` is 0 until graph_learn_places has run, and
     * stays 0 if the two ranks list different numbers of edges. */
    int place, places;
    edge_reach reach;
} edge;

/* The edges that have a peer. Edges to the rank itself come first, and those of one peer are
 * adjacent, in matching order. */
typedef struct edge_list {
    edge *first, *end;
} edge_list;

/* A *crossing* is an edge between a rank of this node and a rank of another node. */
typedef struct crossing {
    int direction, other_node, source, destination, turn;
    int block; /* the edge's block at this node's end */
} crossing;

typedef struct graph {
    neighbor_lists lists;
    edge_list edges[DIRECTIONS];
    uint64_t serial; /* graphs with the same serial number can share plans */
    /* The crossings of the whole node, in an order that the nodes at both ends agree on. NULL until
     * graph_learn_crossings has run. */
    crossing *crossings;
    size_t crossing_count, most_crossings; /* this node's number, and the largest of any node */
    atomic_int users;
} graph;

/* Both functions return NULL without memory. graph_of_node makes the complete graph over the node's
 * ranks, with blocks in rank order, and needs no graph_learn call. */
graph *graph_create(const layout *team, int rank, const neighbor_lists *lists);
graph *graph_of_node(const layout *team, int rank);
/* graph_share and graph_release accept NULL. */
graph *graph_share(graph *shared);
void graph_release(graph *shared);

/* What a sender tells a receiver on its node: the `place` of its first edge to that receiver, and
 * that edge's `repeats` and `places`. */
typedef struct edge_places {
    int first, repeats, places;
} edge_places;

/* graph_tell_places fills in what to send to each rank of the node, and graph_learn_places takes
 * what each has sent. Both arrays go by local index. `told` must start zeroed. */
void graph_tell_places(const graph *own, const layout *team, edge_places *told);
void graph_learn_places(graph *own, const layout *team, const edge_places *heard);

/* Returns the number of this rank's own crossings, and writes them to `list` unless that is
 * NULL. */
size_t graph_list_crossings(const graph *own, const layout *team, int rank, crossing *list);
/* Stores the crossings of all the node's ranks. The graph takes ownership of `all`, which must come
 * from malloc. */
void graph_learn_crossings(graph *own, crossing *all, size_t count, size_t most);

/* Returns the first edge from the rank to itself whose sent and received lengths differ, or
 * NULL. */
static inline const edge *graph_uneven_self_edge(const graph *own, const extent *sent,
                                                 const extent *received)
{
    const edge_list *out = &own->edges[OUTGOING], *in = &own->edges[INCOMING];
    for (const edge *one = in->first; one < in->end && one->reach == TO_SELF; one++) {
        const edge *start = one->turn < out->end - out->first ? out->first + one->turn : NULL;
        if (received[one->block].bytes !=
            (start && start->reach == TO_SELF ? sent[start->block].bytes : 0))
            return one;
    }
    return NULL;
}

/* The lengths at which a block changes its place in a node's shared memory. */
enum { EDGE_HEAD_BYTES = 48, SHORT_EDGE_BYTES = 1 << 10, MEDIUM_EDGE_BYTES = 1 << 14 };
#define LONG_EDGE_BYTES (128 * KIB)
/* Blocks that share a message between nodes are padded to a power of two within these limits.
 * Longer blocks travel alone. */
enum { LEAST_PADDED_BYTES = 32, MOST_PADDED_BYTES = 1 << 12 };

/* Returns the bound (bounds.h) that a plan uses for an edge's block. Both ends of the edge get the
 * same bound. */
static ALWAYS_INLINE size_t edge_bound(const graph *own, const edge *one, size_t bytes)
{
    if (bytes == 0)
        return 0;
    if (one->reach == ON_NODE)
        return bytes <= EDGE_HEAD_BYTES     ? EDGE_HEAD_BYTES
               : bytes <= SHORT_EDGE_BYTES  ? SHORT_EDGE_BYTES
               : bytes <= MEDIUM_EDGE_BYTES ? MEDIUM_EDGE_BYTES
               : bytes <= LONG_EDGE_BYTES   ? power_of_two_from(bytes)
                                            : smaller(size_class(bytes), LONGEST_BLOCK);
    bool may_be_padded = one->reach == OFF_NODE && (one->repeats > 1 || own->crossings);
    return may_be_padded && bytes <= MOST_PADDED_BYTES
               ? power_of_two_from(larger(bytes, LEAST_PADDED_BYTES))
               : LONGEST_BLOCK;
}

/* Returns one value for all lengths that have the same bound on every kind of edge. */
static inline size_t edge_class(size_t bytes)
{
    if (bytes <= EDGE_HEAD_BYTES)
        return bytes > LEAST_PADDED_BYTES ? EDGE_HEAD_BYTES : bytes ? LEAST_PADDED_BYTES : 0;
    return bytes <= LONG_EDGE_BYTES ? power_of_two_from(bytes) : size_class(bytes);
}

/* Returns the number of blocks on one side of a call that has blocks. `edges` is NULL unless the
 * call runs on a graph. */
static inline int blocks_on_side(const graph *edges, bool output, int ranks)
{
    return edges ? edges->lists.degrees[output] : ranks;
}

#endif
