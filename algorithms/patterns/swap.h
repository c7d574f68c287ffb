/* An alltoall in place, without a copy of the whole buffer: each pair of ranks swaps its two
 * blocks, a segment at a time. */
#ifndef ALGORITHMS_PATTERNS_SWAP_H
#define ALGORITHMS_PATTERNS_SWAP_H

#include "algorithms/call/algorithm.h"

/* Swaps the blocks that are too long to keep a copy of each, and takes them out of the call.
 * Returns whether the call has anything left to do. */
bool swap_long_blocks(builder *plan, call *in_place);

#endif
