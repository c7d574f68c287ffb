/* One rank's part of the graph that a team's neighbourhood collectives run on.
 *
 * Such a call has a block for each edge. Between two ranks, the k-th edge out meets the k-th edge
 * in. On a Cartesian grid, what leaves in one direction arrives from the other. */
#ifndef ALGORITHMS_CALL_GRAPH_H
#define ALGORITHMS_CALL_GRAPH_H

#include "algorithms/call/bounds.h"
#include "topology/layout.h"

/* As an index, the second goes with a call's output. */
enum { OUTGOING, INCOMING, DIRECTIONS };
/* Numbered blocks leave room for so many. */
enum { MOST_EDGES = (1 << (63 - BLOCK_NUMBER_SHIFT)) - 2 };

typedef struct neighbor_lists {
    int degrees[DIRECTIONS];
    const int *peers[DIRECTIONS]; /* by block. A negative one stands for no rank */
    bool is_cartesian;            /* blocks 2d and 2d + 1 are the two directions of dimension d */
} neighbor_lists;

typedef enum edge_reach { TO_SELF, ON_NODE, OFF_NODE } edge_reach;

typedef struct edge {
    int peer, block;
    int turn, repeats; /* its place among the edges between the two ranks, and their number */
    /* On a node, its place among all that its sender has to the node's other ranks, and their
     * number. That is 0 until the receiver has learnt it, and if the two list different edges. */
    int place, places;
    edge_reach reach;
} edge;

/* The edges that have a peer. The rank's own come first, and a peer's follow each other in turn. */
typedef struct edge_list {
    edge *first, *end;
} edge_list;

/* An edge between a rank of this node and one of another. */
typedef struct crossing {
    int direction, other_node, source, destination, turn;
    int block; /* at this node's end */
} crossing;

typedef struct graph {
    neighbor_lists lists;
    edge_list edges[DIRECTIONS];
    uint64_t serial; /* plans of graphs that have the same are interchangeable */
    /* Those of the whole node, in an order that both their nodes agree on. NULL unless learnt. */
    crossing *crossings;
    size_t crossing_count, most_crossings; /* of this node, and of any */
    atomic_int users;
} graph;

/* These two return NULL without memory. The second joins all ranks of a node, in the order of their
 * ranks, and has nothing to learn. */
graph *graph_create(const layout *team, int rank, const neighbor_lists *lists);
graph *graph_of_node(const layout *team, int rank);
/* These two take NULL. */
graph *graph_share(graph *shared);
void graph_release(graph *shared);

/* What a sender tells a receiver on its node. */
typedef struct edge_places {
    int first, repeats, places;
} edge_places;

/* The arrays go by local index, and the first starts zeroed. */
void graph_tell_places(const graph *own, const layout *team, edge_places *told);
void graph_learn_places(graph *own, const layout *team, const edge_places *heard);

/* Returns the number of the rank's own, and lists them unless `list` is NULL. */
size_t graph_list_crossings(const graph *own, const layout *team, int rank, crossing *list);
/* Takes over those of all the node's ranks, which are from malloc. */
void graph_learn_crossings(graph *own, crossing *all, size_t count, size_t most);

/* The first edge to the rank itself whose ends differ in length, or NULL. */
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
/* Between nodes, blocks up to the second are padded where they share a message. */
enum { LEAST_PADDED_BYTES = 32, MOST_PADDED_BYTES = 1 << 12 };

/* The bound that a plan has for a block. Both ends of its edge find the same. */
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

/* The same for lengths that have the same bound on every kind of edge. */
static inline size_t edge_class(size_t bytes)
{
    if (bytes <= EDGE_HEAD_BYTES)
        return bytes > LEAST_PADDED_BYTES ? EDGE_HEAD_BYTES : bytes ? LEAST_PADDED_BYTES : 0;
    return bytes <= LONG_EDGE_BYTES ? power_of_two_from(bytes) : size_class(bytes);
}

/* The blocks on one side of a call that has any. `edges` is NULL unless it runs on a graph. */
static inline int blocks_on_side(const graph *edges, bool output, int ranks)
{
    return edges ? edges->lists.degrees[output] : ranks;
}

#endif
