/* Reduce-scatter by exchanges: an allreduce of which each rank keeps its block. Of the algorithms
 * that keep rank order it takes the fewest rounds, so it suits short blocks. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/phases.h"
#include "algorithms/reduce_scatter/packing.h"

static void build(builder *plan, const call *call)
{
    int size = call->group.size;
    for (segments each = segments_of(plan, call, segment_for(call, 2 * size));
         segments_next(&each);) {
        blocks totals = blocks_scratch(plan, &each.call.input_blocks, 0, size);
        allreduce_by_exchange(plan, call, packed_input(plan, &each.call, NULL),
                              blocks_range(&totals, 0, size));
        plan_copy(plan, each.call.output, block(&totals, call->group.me));
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    return allreduce_exchange_cost(work->ranks, how, (double)work->bytes * work->ranks);
}

const algorithm reduce_scatter_recursive_doubling = {
    .name = "recursive_doubling", .takes_radix = true, .build = build, .cost = cost_of};
