/* Makes random graphs for the verifier's trials (trial.h): Cartesian grids, and directed graphs
 * with hubs, repeated edges, edges to the rank itself and edges to no rank. A seed always gives the
 * same graph. It aborts if memory runs out. */
#ifndef ALGORITHMS_VERIFIER_RANDOM_GRAPH_H
#define ALGORITHMS_VERIFIER_RANDOM_GRAPH_H

#include "algorithms/call/graph.h"
#include "algorithms/verifier/arena.h"

/* Returns one graph for each rank, complete as in a running team. The caller frees each with
 * graph_release. */
graph **random_graphs(arena *memory, const layout *team, uint64_t seed, bool with_crossings);

#endif
