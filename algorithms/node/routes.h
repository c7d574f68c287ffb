/* Which way each block of a direct exchange takes inside a node, and where its pair buffer lies. */
#ifndef ALGORITHMS_NODE_ROUTES_H
#define ALGORITHMS_NODE_ROUTES_H

#include "algorithms/node/node.h"

/* The first piece comes with the post. Then come a stage for the single copies of each turn,
 * and one for each further piece. */
enum { POSTED = 1 };

typedef enum route { NO_ROUTE, BY_BUFFER, IN_PIECES, BY_SINGLE_COPY, BY_MESSAGE } route;

typedef struct direct_exchange {
    node here;
    size_t done;         /* blocks up to this long have gone ahead, padded */
    size_t buffer_bytes; /* of a pair buffer */
    size_t stamp_room;   /* before each pair buffer in a slot; 0 where the stamps fit in the note */
    int buffers;         /* in a slot */
    bool stamped;        /* a pair compares its blocks' lengths, since nobody else knows them */
    bool in_pieces;      /* long blocks pass through the pair buffers too */
    bool one_block;      /* a sender has the same block for everybody, so one buffer will do */
    bool gathers;        /* only the root fills several buffers, and with addresses alone */
} direct_exchange;

typedef struct pair {
    int other, local, rank;
    span sent, received;
    size_t pushed, pulled;     /* what I copy of each */
    size_t fetched, delivered; /* what the other copies of each */
} pair;

static inline int stage_of_copy(int turn)
{
    return POSTED + turn;
}

route route_of(const direct_exchange *exchange, size_t bytes);
/* The longest block that travels in the cache lines of its stamp. */
size_t room_beside_stamp(const direct_exchange *exchange);
/* The room in the owner's note, or else its slot, for what it has to tell another member. */
span buffer_of(const direct_exchange *exchange, int owner, int other, size_t bytes);
/* The same for the owner's stamp. */
span stamp_of_buffer(const direct_exchange *exchange, int owner, int other);
/* Awaits the other's post, and checks its stamp. */
void await_post(const direct_exchange *exchange, const pair *two);
/* This rank and its node_peer of that turn. */
pair pair_at(const direct_exchange *exchange, int turn);

#endif
