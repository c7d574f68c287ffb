/* Building blocks that move data up or down a k-nomial tree, for the binomial algorithms and for
 * those that have a tree as a phase. They take the group, the root and the radix from the call, and
 * every member of the group must call them. */
#ifndef ALGORITHMS_PATTERNS_TREE_H
#define ALGORITHMS_PATTERNS_TREE_H

#include "algorithms/call/algorithm.h"

tree tree_for(const call *call);

/* Returns without waiting for its sends, so `data` may only be read until the next plan_wait. */
void bcast_by_tree(builder *plan, const call *call, span data);
/* Only the root needs an output. Another rank that has one uses it in place of scratch. */
void reduce_by_tree(builder *plan, const call *call, sums mine, span output);
/* Only at the root must the blocks of `all` have memory. Another rank whose blocks have memory uses
 * it in place of scratch. */
void gather_by_tree(builder *plan, const call *call, span own, const blocks *all);
void scatter_by_tree(builder *plan, const call *call, const blocks *all, span own);

/* tree_cost is for a bcast or reduce of `bytes`. tree_cost_of_blocks is for a gather or scatter of
 * blocks of that size. */
cost tree_cost(int ranks, const configuration *how, double bytes);
cost tree_cost_of_blocks(int ranks, const configuration *how, double bytes);
/* The cost of the tree scan in scan/binomial.c. */
cost tree_scan_cost(const workload *work, const configuration *how);

#endif
