/* Data flowing up or down a k-nomial tree. These take the group, root and radix from the call. */
#ifndef ALGORITHMS_PATTERNS_TREE_H
#define ALGORITHMS_PATTERNS_TREE_H

#include "algorithms/call/algorithm.h"

tree tree_for(const call *call);

/* It leaves its sends under way. */
void bcast_by_tree(builder *plan, const call *call, span data);
/* Only the root needs an output; others use theirs, if they have one, in place of scratch. */
void reduce_by_tree(builder *plan, const call *call, sums mine, span output);
/* Only the root needs memory behind the blocks; others use theirs, if they have any. */
void gather_by_tree(builder *plan, const call *call, span own, const blocks *all);
void scatter_by_tree(builder *plan, const call *call, const blocks *all, span own);

/* Of a bcast or reduce of so many bytes, and of a gather or scatter of blocks of that size. */
cost tree_cost(int ranks, const configuration *how, double bytes);
cost tree_cost_of_blocks(int ranks, const configuration *how, double bytes);
/* Of the tree scan in scan/binomial.c. */
cost tree_scan_cost(const workload *work, const configuration *how);

#endif
