/* The edges that go by message. Where several lead to one peer, the short ones travel padded in one
 * *bundle*, which starts with the stamps of them all. */
#ifndef ALGORITHMS_NEIGHBOR_MESSAGES_H
#define ALGORITHMS_NEIGHBOR_MESSAGES_H

#include "algorithms/neighbor/routes.h"

/* Returns where the bundles arrive, for the next function. */
const span *edge_messages_start(const edge_exchange *exchange);
void edge_messages_finish(const edge_exchange *exchange, const span *bundles);

#endif
