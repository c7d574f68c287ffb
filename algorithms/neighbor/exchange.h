/* The common body of the neighbourhood algorithms (linear, two_level and combining): it sends every
 * block straight to its neighbour, by message or through shared memory. All ranks of a node must
 * agree on `shares_memory`, since they must count the same frames. */
#ifndef ALGORITHMS_NEIGHBOR_EXCHANGE_H
#define ALGORITHMS_NEIGHBOR_EXCHANGE_H

#include "algorithms/neighbor/routes.h"

void exchange_along_edges(const edge_exchange *exchange);
/* Returns the cost for a typical graph, a 3-D grid with six neighbours. A choice cannot depend on
 * the real graph, since no rank knows all of it. */
cost cost_along_edges(const workload *work, bool shares_memory);

#endif
