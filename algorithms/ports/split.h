/* How the ports method divides the nodes, and the cost and the slot memory that follow. The nodes
 * are cut into up to `radix` nearly equal groups, and each group again, down to single nodes. One
 * cut is one round: in it, a node deals with one node of each other group. links.c and
 * node/levels.c call this. It is plain arithmetic, with the same results on all ranks. */
#ifndef ALGORITHMS_PORTS_SPLIT_H
#define ALGORITHMS_PORTS_SPLIT_H

#include "algorithms/call/algorithm.h"

/* The nodes from `first` to `end` - 1. */
typedef struct node_range {
    int first, end;
} node_range;

static inline int range_size(node_range nodes)
{
    return nodes.end - nodes.first;
}

/* Returns the configuration's radix, or else one more than the ranks of the smallest node, but at
 * most the number of nodes. An alltoall or a reduce-scatter always gets the number of nodes, and so
 * takes one round. */
int ports_radix(const workload *work, const configuration *how, const partition *nodes);
/* Returns the number of groups into which one round cuts `nodes` nodes. */
int ports_groups(int nodes, int radix);
node_range ports_group(node_range all, int groups, int index);
int ports_group_of(node_range all, int groups, int node);

/* Whether some node's ranks are not consecutive, and must still be added in rank order. */
bool ports_sum_scattered_ranks(const workload *work, const partition *nodes);
/* Returns how many times the vector, or the longest block, a slot must hold. */
size_t ports_slot_copies(const workload *work, int radix, const partition *nodes);
/* Returns the cost of one segment of `bytes`. */
cost ports_cost(const workload *work, int radix, const partition *nodes, size_t bytes);

#endif
