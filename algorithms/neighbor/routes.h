/* Decides which route the block of an edge takes, and where it lies in its sender's shared memory.
 * It is private to this folder. Both ends of an edge work the route out alone, and must agree.
 *
 * A receiver knows only its own block's bound, and how many edges the sender has on the node. So a
 * slot has a row of buffers for each class of lengths, with one buffer for each of those edges. The
 * first row has the *heads*: a stamp, and beside it a very short block or an address. */
#ifndef ALGORITHMS_NEIGHBOR_ROUTES_H
#define ALGORITHMS_NEIGHBOR_ROUTES_H

#include "algorithms/call/algorithm.h"

typedef struct edge_exchange {
    builder *plan;
    const call *call;
    bool shares_memory;
    /* Blocks up to this length have already gone to other nodes, as have the stamps of all edges to
     * other nodes. See combining.c. */
    size_t combined;
} edge_exchange;

typedef enum edge_way {
    EDGE_IS_IDLE, /* the block is empty, has already been sent, or is for the rank itself */
    EDGE_BY_BUFFER,
    EDGE_IN_PIECES, /* through the two halves of its buffer alternately */
    EDGE_BY_SINGLE_COPY,
    EDGE_BY_MESSAGE
} edge_way;

typedef struct edge_route {
    edge_way way;
    span data;
    bool has_head; /* the edge has a head in shared memory, even if its block is empty */
    span stamp, buffer;
    int local; /* the peer's index on the node */
} edge_route;

static inline span edge_data(const call *call, int direction, int block_index)
{
    return block(direction == OUTGOING ? &call->input_blocks : &call->output_blocks, block_index);
}

/* Whether this rank's node has a frame for the exchange. */
bool node_shares_memory(const call *call);
edge_route edge_route_of(const edge_exchange *exchange, int direction, const edge *one);

#endif
