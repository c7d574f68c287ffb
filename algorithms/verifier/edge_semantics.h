/* What a neighbourhood collective means, from the ranks' lists of neighbours alone. */
#ifndef ALGORITHMS_VERIFIER_EDGE_SEMANTICS_H
#define ALGORITHMS_VERIFIER_EDGE_SEMANTICS_H

#include "algorithms/call/graph.h"

/* The sender's block that a block of the receiver's gets. Its edge must have a peer. */
int matching_block(const neighbor_lists *senders, const neighbor_lists *receivers, int receiver,
                   int block);

#endif
