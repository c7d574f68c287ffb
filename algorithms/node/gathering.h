/* Gathers one block from each of a node's ranks at its leader, for two_level's gather and
 * allgather. A member writes only its own note or slot, so it need not wait for the leader to
 * arrive. All members must call this at the same point of the pass (see node.h). */
#ifndef ALGORITHMS_NODE_GATHERING_H
#define ALGORITHMS_NODE_GATHERING_H

#include "algorithms/node/node.h"

/* targets[i] is where member i's leader wants that member's block; all members need the lengths. A
 * single leader gathers up the tree of subgroups. Several leaders each gather straight from their
 * own members. */
void node_gather(node *here, span input, const span *targets);

#endif
