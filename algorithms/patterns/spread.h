/* Allgathers in place: each member starts with its own block of `all`, and ends with every block.
 * A `holder`, unless NOBODY, has them all already: it only sends, and its memory is not written. */
#ifndef ALGORITHMS_PATTERNS_SPREAD_H
#define ALGORITHMS_PATTERNS_SPREAD_H

#include "algorithms/call/algorithm.h"

void allgather_by_ring(builder *plan, group all, const blocks *data, int holder);
/* Recursive doubling on a power of two, and Bruck's algorithm on other sizes or another radix. */
void allgather_by_doubling(builder *plan, group all, int radix, const blocks *data, int holder);

/* For blocks of so many bytes. The first is also the cost of a ring's reduce-scatter. */
cost ring_cost(int ranks, double bytes);
cost doubling_cost(int ranks, int radix, double bytes);
/* Of an algorithm that takes the call's blocks once round the ring. */
cost lap_cost(const workload *work, const configuration *how);

#endif
