/* Decides which route each block of the direct method (direct_exchange.h) takes inside a node, and
 * where its pair buffer lies. It is private to direct_exchange.c and pieces.c. Both ends of a block
 * work its route out alone, from the block's length, and must get the same result. */
#ifndef ALGORITHMS_NODE_ROUTES_H
#define ALGORITHMS_NODE_ROUTES_H

#include "algorithms/node/node.h"

/* A rank's first signal is its *post*: its stamps, short blocks, addresses and first pieces are
 * written. Then come one stage for the single copies at each shift, and one for each further
 * piece. */
enum { POSTED = 1 };

typedef enum route { NO_ROUTE, BY_BUFFER, IN_PIECES, BY_SINGLE_COPY, BY_MESSAGE } route;

typedef struct direct_exchange {
    node here;
    size_t done;         /* blocks up to this length have already been sent, padded */
    size_t buffer_bytes; /* the size of a pair buffer */
    size_t stamp_room;   /* bytes before each pair buffer; 0 if the stamps fit in the note */
    int buffers;         /* the number of pair buffers in a slot */
    /* each pair compares its blocks' lengths, since no other rank knows them */
    bool stamped;
    bool in_pieces; /* long blocks pass through the pair buffers too */
    bool one_block; /* a sender has the same block for everybody, so one buffer will do */
    /* in a gather, only the root fills several buffers, and only with addresses */
    bool gathers;
} direct_exchange;

typedef struct pair {
    int other, local, rank;
    span sent, received;
    size_t pushed, pulled;     /* the bytes of `sent` and of `received` that I copy */
    size_t fetched, delivered; /* the bytes of `sent` and of `received` that the peer copies */
} pair;

static inline int stage_of_copy(int shift)
{
    return POSTED + shift;
}

route route_of(const direct_exchange *exchange, size_t bytes);
/* The longest block that travels in the cache lines of its stamp. */
size_t room_beside_stamp(const direct_exchange *exchange);
/* Returns where member `owner` writes `bytes` for member `other`: in its note if they fit, or else
 * in its slot. */
span buffer_of(const direct_exchange *exchange, int owner, int other, size_t bytes);
/* Returns where member `owner` writes its stamp for member `other`. */
span stamp_of_buffer(const direct_exchange *exchange, int owner, int other);
/* Awaits the peer's post, and checks its stamp if the exchange has stamps. */
void await_post(const direct_exchange *exchange, const pair *two);
/* Describes the exchange between this rank and its node_peer at that shift. */
pair pair_at(const direct_exchange *exchange, int shift);

#endif
