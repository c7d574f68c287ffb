/* How two_level divides a call between the nodes' shared memory and the network. */
#ifndef ALGORITHMS_NODE_LEVELS_H
#define ALGORITHMS_NODE_LEVELS_H

#include "algorithms/call/algorithm.h"
#include "algorithms/node/subgroups.h"

typedef struct levels {
    method method;          /* never automatic */
    const partition *parts; /* the nodes or, where rank order matters, runs of ranks on a node */
    sum_order order;        /* the work's, or any where a part of the configuration has its own */
    int leaders;            /* the ranks of each part that share its work, and its traffic */
    size_t most_blocks;     /* the most blocks that one leader holds, of all parts together */
    size_t copies;          /* a slot holds so many times a segment */
    size_t segment;
    bool blocks_as_slices; /* an allgather's short blocks are collected as a vector's slices are */
} levels;

/* Of the direct method. Beyond this, a system call costs less than a second copy. */
#define USUAL_PAIR_BUFFER (64 * KIB)
/* The same where a single copy needs no system call, and the ranks wait for each other anyway. */
#define PAIR_BUFFER_AMONG_SHARED_BUFFERS (4 * KIB)

static inline size_t pair_buffer_of(const workload *work, const configuration *how)
{
    bool copies_by_loads = how->method == METHOD_DIRECT &&
                           work->resources.sharing == MOST_BUFFERS_SHARED &&
                           !collective_has_root(work->collective);
    return how->segment      ? how->segment
           : copies_by_loads ? PAIR_BUFFER_AMONG_SHARED_BUFFERS
                             : USUAL_PAIR_BUFFER;
}

extern const hierarchy two_levels;

levels levels_of(const workload *work, const configuration *how);
/* Whether the configuration asks for direct_exchange.h in place of the two levels. */
bool levels_exchange_directly(const workload *work, const configuration *how);
/* The same, or that a call with hidden sizes sends no padded blocks through the levels. */
bool levels_are_skipped(const workload *work, const configuration *how);
/* That of its messages. */
cost levels_cost(const workload *work, const configuration *how);

#endif
