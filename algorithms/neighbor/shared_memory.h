/* The edges inside a node. All these steps lie in one frame. */
#ifndef ALGORITHMS_NEIGHBOR_SHARED_MEMORY_H
#define ALGORITHMS_NEIGHBOR_SHARED_MEMORY_H

#include "algorithms/neighbor/routes.h"

/* Opens the frame, and writes all that needs no other rank. */
void edges_post(const edge_exchange *exchange);
void edges_take(const edge_exchange *exchange);

#endif
