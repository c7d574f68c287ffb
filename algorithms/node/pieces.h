/* Blocks that are too long for a pair buffer, and pass through it piece by piece. */
#ifndef ALGORITHMS_NODE_PIECES_H
#define ALGORITHMS_NODE_PIECES_H

#include "algorithms/node/routes.h"

/* Writes the first piece of each. Returns whether a peer waits for this rank's post. */
bool pieces_post(const direct_exchange *exchange);
/* Reads the first pieces, and trades the rest. */
void pieces_trade(const direct_exchange *exchange);

#endif
