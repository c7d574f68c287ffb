/* Seeded graphs for trials: Cartesian grids, and directed graphs with hubs, repeated edges, edges
 * to the rank itself and edges to no rank. */
#ifndef ALGORITHMS_VERIFIER_RANDOM_GRAPH_H
#define ALGORITHMS_VERIFIER_RANDOM_GRAPH_H

#include "algorithms/call/graph.h"
#include "algorithms/verifier/arena.h"

/* One for each rank, to release. They have learnt all that a running team's would. */
graph **random_graphs(arena *memory, const layout *team, uint64_t seed, bool with_crossings);

#endif
