/* The input of a reduce-scatter as one vector, for the algorithms that reduce it whole. */
#ifndef ALGORITHMS_REDUCE_SCATTER_PACKING_H
#define ALGORITHMS_REDUCE_SCATTER_PACKING_H

#include "algorithms/call/algorithm.h"

/* The input's blocks end to end, in the order of `members`, or in their own if that is NULL. Blocks
 * that lie so already are not copied. */
sums packed_input(builder *plan, const call *call, const int *members);

#endif
