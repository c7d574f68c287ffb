/* An in-place alltoall that needs no copy of the whole buffer: each pair of ranks swaps its two
 * blocks, one segment at a time. build.c applies this on every rank, before the chosen algorithm
 * handles the remaining blocks. */
#ifndef ALGORITHMS_PATTERNS_SWAP_H
#define ALGORITHMS_PATTERNS_SWAP_H

#include "algorithms/call/algorithm.h"

/* Swaps the blocks that are too long to be copied aside, and removes them from the call. Returns
 * whether the call has anything left to do. */
bool swap_long_blocks(builder *plan, call *in_place);

#endif
