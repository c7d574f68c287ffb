/* Helpers that the scan and exscan builders share, including the ports method's. Each of them finds
 * a rank's *prefix*, the reduction of all earlier ranks' inputs, and derives the output from
 * that. */
#ifndef ALGORITHMS_SCAN_PREFIX_H
#define ALGORITHMS_SCAN_PREFIX_H

#include "algorithms/call/algorithm.h"
#include "algorithms/node/node.h"

/* Writes one segment of the tree scan (binomial.c). If `here` is not NULL, the ranks of that node
 * pass sums through their slots. */
void scan_by_tree(builder *plan, const call *call, const node *here);

/* Writes the output from the prefix, which is NO_SPAN on the first rank. */
static inline void finish_scan(builder *plan, const call *call, span prefix)
{
    if (call->work.collective == EXSCAN)
        plan_copy(plan, call->output, prefix);
    else if (prefix.bytes)
        plan_reduce(plan, call->output, prefix, call->input);
    else
        plan_copy(plan, call->output, call->input);
}

/* Returns the order of a scan's sum: the largest subtrees before `rank` are added from left to
 * right, and then the rank's own input. */
static inline sum_tree tree_of_prefix(builder *plan, int rank, int leaves)
{
    uint8_t *heights = builder_array(plan, (size_t)rank + 1, sizeof *heights);
    for (int leaf = 1; leaf <= rank; leaf++)
        heights[leaf] = (rank ^ leaf) < (leaf & -leaf) ? ABOVE_BALANCED
                                                       : (uint8_t)__builtin_ctz((unsigned)leaf);
    return (sum_tree){leaves, .heights = heights};
}

#endif
