/* Blocks that are too long for a lane, and pass through it piece by piece. */
#ifndef ALGORITHMS_NODE_PIECES_H
#define ALGORITHMS_NODE_PIECES_H

#include "algorithms/node/routes.h"

/* Writes the first piece of each. Returns whether a peer waits for this rank's offer. */
bool pieces_offer(const handover *over);
/* Reads the first pieces, and trades the rest. */
void pieces_trade(const handover *over);

#endif
