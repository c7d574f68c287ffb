/* Works out how two_level divides a call between the nodes' shared memory and the network: the
 * method, the leaders and the segment size. The two_level builders call levels_of, and tuning/
 * calls the hooks in `two_levels`. The results depend only on the workload and the configuration,
 * so all ranks agree on them. */
#ifndef ALGORITHMS_NODE_LEVELS_H
#define ALGORITHMS_NODE_LEVELS_H

#include "algorithms/call/algorithm.h"
#include "algorithms/node/subgroups.h"

typedef struct levels {
    method method;          /* never METHOD_AUTOMATIC */
    const partition *parts; /* the nodes or, where rank order matters, runs of ranks on a node */
    sum_order order;        /* the work's order, or ANY_ORDER if the configuration has its own */
    int leaders;            /* how many ranks of each part share its work and its network traffic */
    size_t most_blocks;     /* the most blocks that one leader holds, over all parts together */
    size_t copies;          /* a slot must hold this many segments */
    size_t segment;
    bool blocks_as_slices; /* an allgather collects its short blocks with node_collect_slices */
} levels;

/* The default size of a pair buffer (direct_exchange.h). For a longer block, a system call costs
 * less than a second copy. */
#define USUAL_PAIR_BUFFER (64 * KIB)
/* The default size of a pair buffer where a single copy needs no system call, and the ranks wait
 * for each other anyway. */
#define PAIR_BUFFER_AMONG_SHARED_BUFFERS (4 * KIB)

/* Whether the senders of a gather should leave whole blocks in their buffers, and not wait for the
 * root. A single copy pays only if the root is ready for it, and several senders can copy at once.
 * On one node a regular gather has other methods for leaving early, so it keeps the single copy. */
static inline bool senders_leave_early(const workload *work)
{
    const layout *team = work->resources.layout;
    bool root_is_busy = team->nodes.count > 1, copies_in_turn = team->crowded || team->size == 2;
    return work->collective == GATHERV ? root_is_busy || copies_in_turn
                                       : work->collective == GATHER && root_is_busy;
}

static inline size_t pair_buffer_of(const workload *work, const configuration *how)
{
    bool copies_by_loads = how->method == METHOD_DIRECT && how->copy != COPY_STREAMING &&
                           work->resources.sharing == MOST_BUFFERS_SHARED &&
                           !collective_has_root(work->collective);
    return how->segment                ? how->segment
           : senders_leave_early(work) ? work->resources.slot_limit
           : copies_by_loads           ? PAIR_BUFFER_AMONG_SHARED_BUFFERS
                                       : USUAL_PAIR_BUFFER;
}

extern const hierarchy two_levels;

levels levels_of(const workload *work, const configuration *how);
/* Whether the configuration asks for direct_exchange.h in place of the two levels. */
bool levels_exchange_directly(const workload *work, const configuration *how);
/* Whether the call runs wholly through direct_exchange.h: either the configuration asks for that,
 * or the call hides its sizes and pads no blocks. */
bool levels_are_skipped(const workload *work, const configuration *how);
/* The cost function of the two_level algorithms. It covers only their messages between nodes. */
cost levels_cost(const workload *work, const configuration *how);

#endif
