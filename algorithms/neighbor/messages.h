/* Writes the steps for the edges that go by message, for exchange.c. If several edges lead to one
 * peer, the short blocks travel padded in one *bundle*, which starts with the stamps of all those
 * edges. Each edge_messages_start must be followed by edge_messages_finish in the same section. */
#ifndef ALGORITHMS_NEIGHBOR_MESSAGES_H
#define ALGORITHMS_NEIGHBOR_MESSAGES_H

#include "algorithms/neighbor/routes.h"

/* Starts all receives and sends. Returns where the bundles arrive, for edge_messages_finish. */
const span *edge_messages_start(const edge_exchange *exchange);
void edge_messages_finish(const edge_exchange *exchange, const span *bundles);

#endif
