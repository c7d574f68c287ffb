/* How the ports method divides the nodes, and what follows for its cost and its memory.
 *
 * The nodes are cut into up to `radix` nearly equal groups, and each group again, down to single
 * nodes. One cut is one round: in it, a node deals with one node of each other group. */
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

/* The configuration's, or else one more than the ranks of the smallest node. In an alltoall and a
 * reduce-scatter, every node deals with every other in one round. */
int ports_radix(const workload *work, const configuration *how, const partition *nodes);
/* Into how many groups so many nodes are cut. */
int ports_groups(int nodes, int radix);
node_range ports_group(node_range all, int groups, int index);
int ports_group_of(node_range all, int groups, int node);

/* Whether a node's ranks are not consecutive, and must still be added in rank order. */
bool ports_sum_scattered_ranks(const workload *work, const partition *nodes);
/* A slot holds so many times the vector or the longest block. */
size_t ports_slot_copies(const workload *work, int radix, const partition *nodes);
/* For one segment of so many bytes. */
cost ports_cost(const workload *work, int radix, const partition *nodes, size_t bytes);

#endif
