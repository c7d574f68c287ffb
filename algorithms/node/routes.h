/* Which way each block of a hand-over takes inside a node, and where its lane lies. */
#ifndef ALGORITHMS_NODE_ROUTES_H
#define ALGORITHMS_NODE_ROUTES_H

#include "algorithms/node/node.h"

/* The first piece comes with the offer. Then come a stage for the single copies at each distance,
 * and one for each further piece. */
enum { OFFERED = 1 };

typedef enum route { NO_ROUTE, BY_LANE, IN_PIECES, BY_SINGLE_COPY, BY_MESSAGE } route;

typedef struct handover {
    node here;
    size_t done, lane_bytes;
    size_t stamp_room; /* before each lane in a slot; 0 where the stamps fit in the note */
    int lanes;
    bool stamped;   /* a pair compares its blocks' lengths, since nobody else knows them */
    bool in_pieces; /* a block that is too long for a lane passes through it piece by piece */
    bool one_block; /* a sender has the same block for everybody, so one lane will do */
    bool gathers;   /* only the root has several lanes to fill, and with addresses alone */
} handover;

typedef struct pair {
    int other, local, rank;
    span sent, received;
    size_t pushed, pulled;     /* what I copy of each */
    size_t fetched, delivered; /* what the other copies of each */
} pair;

static inline int stage_of_copy(int distance)
{
    return OFFERED + distance;
}

route route_of(const handover *over, size_t bytes);
/* The room in the owner's note, or else its slot, for what it has to tell another member. */
span lane_of(const handover *over, int owner, int other, size_t bytes);
/* The same for the owner's stamp. */
span stamp_of_lane(const handover *over, int owner, int other);
/* Awaits the other's offer, and checks its stamp. */
void await_offer(const handover *over, const pair *two);
/* This rank and the member so far after it. */
pair pair_at(const handover *over, int distance);

#endif
