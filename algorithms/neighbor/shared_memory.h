/* Writes the steps for the edges inside a node, for exchange.c. Every rank of the node must call
 * edges_post and then edges_take, in one section, so that all these steps lie in one frame. */
#ifndef ALGORITHMS_NEIGHBOR_SHARED_MEMORY_H
#define ALGORITHMS_NEIGHBOR_SHARED_MEMORY_H

#include "algorithms/neighbor/routes.h"

/* Opens the frame, and writes the stamps, short blocks, addresses and first pieces, none of which
 * has to wait for another rank. */
void edges_post(const edge_exchange *exchange);
void edges_take(const edge_exchange *exchange);

#endif
