/* Which way the block of an edge takes, and where it lies in its sender's shared memory.
 *
 * A receiver knows only its own block's bound, and how many edges the sender has on the node. So a
 * slot has a row of buffers for each class of lengths, with a buffer for each of those edges. The
 * first row has the *heads*: a stamp, and beside it a very short block or an address. */
#ifndef ALGORITHMS_NEIGHBOR_ROUTES_H
#define ALGORITHMS_NEIGHBOR_ROUTES_H

#include "algorithms/call/algorithm.h"

typedef struct edge_exchange {
    builder *plan;
    const call *call;
    bool shares_memory;
    size_t combined; /* blocks up to this long have gone ahead to other nodes, with all stamps */
} edge_exchange;

typedef enum edge_way {
    EDGE_IS_IDLE, /* it is empty, has gone ahead, or leads to the rank itself */
    EDGE_BY_BUFFER,
    EDGE_IN_PIECES, /* through the two halves of its buffer in turn */
    EDGE_BY_SINGLE_COPY,
    EDGE_BY_MESSAGE
} edge_way;

typedef struct edge_route {
    edge_way way;
    span data;
    bool has_head; /* whatever its length */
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
