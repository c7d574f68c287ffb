/* Packs the input of a reduce-scatter into one vector, for the algorithms of this folder that
 * reduce it whole: binomial, recursive_doubling and rabenseifner. The packing is local, and any
 * copy lies in the plan's scratch. */
#ifndef ALGORITHMS_REDUCE_SCATTER_PACKING_H
#define ALGORITHMS_REDUCE_SCATTER_PACKING_H

#include "algorithms/call/algorithm.h"

/* Returns the input's blocks end to end, in the order of `members`, or in rank order if that is
 * NULL. In rank order, blocks that are already contiguous are not copied. */
sums packed_input(builder *plan, const call *call, const int *members);

#endif
