/* Algorithms that other algorithms use as a phase. Each function writes the steps for one segment,
 * and every member of the group must call it. Each is defined in its own algorithm's file, in
 * allreduce/, reduce_scatter/ or allgather/. */
#ifndef ALGORITHMS_PATTERNS_PHASES_H
#define ALGORITHMS_PATTERNS_PHASES_H

#include "algorithms/call/algorithm.h"

void allreduce_by_exchange(builder *plan, const call *call, sums input, span output);
cost allreduce_exchange_cost(int ranks, const configuration *how, double bytes);

/* In reduce_scatter_directly and reduce_scatter_by_ring, the output may be this member's own block
 * of the input. */
void reduce_scatter_directly(builder *plan, const call *call, const blocks *input, span output);
void reduce_scatter_by_ring(builder *plan, group all, const blocks *input, span output);

/* The two circulant phases work in place, on a window (call/blocks.h) that starts at this member's
 * own block. */
void reduce_scatter_by_circulant(builder *plan, group all, int radix, const blocks *window);
void allgather_by_circulant(builder *plan, group all, int radix, const blocks *window);

#endif
