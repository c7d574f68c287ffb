/* In-place allgathers, which the allgather, bcast and allreduce algorithms use as a phase. Every
 * member of the group must call them. Each starts with its own block of `data`, and ends with every
 * block. A `holder`, unless it is NOBODY, has all blocks already: it only sends, and its memory is
 * not written. */
#ifndef ALGORITHMS_PATTERNS_SPREAD_H
#define ALGORITHMS_PATTERNS_SPREAD_H

#include "algorithms/call/algorithm.h"

void allgather_by_ring(builder *plan, group all, const blocks *data, int holder);
/* Uses recursive doubling if the radix is 2 and the size a power of two, and Bruck's algorithm
 * otherwise. */
void allgather_by_doubling(builder *plan, group all, int radix, const blocks *data, int holder);

/* The costs of the two allgathers, for blocks of `bytes`. ring_cost also holds for a ring's
 * reduce-scatter. */
cost ring_cost(int ranks, double bytes);
cost doubling_cost(int ranks, int radix, double bytes);
/* The cost function of an algorithm that takes the call's blocks once around the ring. */
cost lap_cost(const workload *work, const configuration *how);

#endif
