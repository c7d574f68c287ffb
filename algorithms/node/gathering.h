/* Bringing a block from each of a node's ranks to its leader. A member writes only its own note or
 * slot, so it need not wait for the leader to come. */
#ifndef ALGORITHMS_NODE_GATHERING_H
#define ALGORITHMS_NODE_GATHERING_H

#include "algorithms/node/node.h"

/* `targets` has, by member, where its leader wants its block. All members need the lengths. One
 * leader gathers up the tree of subgroups, and several each from their own members. */
void node_gather(node *here, span input, const span *targets);

#endif
