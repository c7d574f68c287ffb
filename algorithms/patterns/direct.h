/* Building blocks for sending each block straight from the rank that has it to the rank that needs
 * it, and for padding the short blocks of calls that hide their sizes. build.c and the algorithms
 * that move blocks use them. All members of the group must call exchange_directly or
 * send_short_blocks_padded with the same parameters. */
#ifndef ALGORITHMS_PATTERNS_DIRECT_H
#define ALGORITHMS_PATTERNS_DIRECT_H

#include "algorithms/call/algorithm.h"

/* The most peers that a rank deals with at once, in algorithms that need not take them one by
 * one. */
enum { DIRECT_WINDOW = 64 };

/* Returns the number of rounds in which a rank reaches all others, `window` at a time. The result
 * is also the distance between the peers of one round, which spreads its messages over all nodes
 * and links. */
static inline int direct_turns(int ranks, int window)
{
    return (ranks - 2) / window + 1;
}

/* block_for returns what this rank sends to a member, and block_from where it receives that
 * member's data. Either is NO_SPAN if the collective has no such block. */
span block_for(const call *call, int index);
span block_from(const call *call, int index);
void copy_own_block(builder *plan, const call *call);

/* Copies this rank's own block, and exchanges the other blocks that are longer than `done` bytes,
 * with `window` peers at a time. */
void exchange_directly(builder *plan, const call *call, size_t done, int window);

/* Where sizes are hidden, a rank that forwards a block cannot know its size. So the short blocks,
 * which alone gain from forwarding, are padded to one size and given to an algorithm for regular
 * blocks, each with a stamp of its real length. Returns that size. The caller must still send the
 * longer blocks. */
size_t send_short_blocks_padded(builder *plan, const call *call, const algorithm *regular);
size_t padding_of(const workload *work, const configuration *how);
workload padded_workload(const workload *work, const configuration *how);

#endif
