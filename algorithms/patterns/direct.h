/* Moving each block straight from the rank that has it to the rank that needs it. */
#ifndef ALGORITHMS_PATTERNS_DIRECT_H
#define ALGORITHMS_PATTERNS_DIRECT_H

#include "algorithms/call/algorithm.h"

/* How many peers a rank deals with at once, where it need not take them one by one. */
enum { DIRECT_WINDOW = 64 };

/* A turn takes peers this far apart, which spreads its messages over all nodes and links. */
static inline int direct_turns(int ranks, int window)
{
    return (ranks - 2) / window + 1;
}

/* What this rank has for a member, and where that member's data for it goes. */
span block_for(const call *call, int index);
span block_from(const call *call, int index);
void copy_own_block(builder *plan, const call *call);

/* Copies the own block, and sends the others that are longer than `done` bytes. */
void exchange_directly(builder *plan, const call *call, size_t done, int window);

/* Where sizes are hidden, a rank that forwards a block cannot know its size. So the short blocks,
 * which alone gain from forwarding, are padded to one size and given to an algorithm for regular
 * blocks, each with a stamp of its real length. Returns the size. */
size_t send_short_blocks_padded(builder *plan, const call *call, const algorithm *regular);
size_t padding_of(const workload *work, const configuration *how);
workload padded_workload(const workload *work, const configuration *how);

#endif
