/* The part of the direct method (direct_exchange.h) for blocks that are too long for a pair buffer,
 * and pass through it piece by piece. Only direct_exchange.c calls it: pieces_post before the rank
 * signals POSTED, and pieces_trade afterwards. */
#ifndef ALGORITHMS_NODE_PIECES_H
#define ALGORITHMS_NODE_PIECES_H

#include "algorithms/node/routes.h"

/* Writes the first piece of each such block. Returns whether this rank sends or receives any, and
 * so must signal POSTED. */
bool pieces_post(const direct_exchange *exchange);
/* Reads the first pieces, and then exchanges the rest. */
void pieces_trade(const direct_exchange *exchange);

#endif
