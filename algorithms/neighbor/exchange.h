/* Every block goes straight to its neighbour. */
#ifndef ALGORITHMS_NEIGHBOR_EXCHANGE_H
#define ALGORITHMS_NEIGHBOR_EXCHANGE_H

#include "algorithms/neighbor/routes.h"

void exchange_along_edges(const edge_exchange *exchange);
/* A choice cannot rest on the graph, since no rank knows all of it. So this is for the six faces of
 * a grid's cell. */
cost cost_along_edges(const workload *work, bool shares_memory);

#endif
