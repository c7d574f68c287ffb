/* Says which blocks match in a neighbourhood collective, for the verifier's semantics and trials.
 * It uses only the ranks' lists of neighbours, and not the edges of call/graph.h, so that it cannot
 * share a mistake with the builders. */
#ifndef ALGORITHMS_VERIFIER_EDGE_SEMANTICS_H
#define ALGORITHMS_VERIFIER_EDGE_SEMANTICS_H

#include "algorithms/call/graph.h"

/* Returns the sender's block that arrives in the receiver's `block`. That edge must have a peer. */
int matching_block(const neighbor_lists *senders, const neighbor_lists *receivers, int receiver,
                   int block);

#endif
