/* Linear reduce-scatter: an alltoall, after which each rank adds up what it got, in rank order.
 * It moves the least data in one round of many messages, so it suits small teams. */
#include "algorithms/catalogue.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/segments.h"

static void build(builder *plan, const call *call)
{
    int size = call->group.size;
    for (segments each = segments_of(plan, call, segment_for(call, size)); segments_next(&each);) {
        span output = each.call.output;
        blocks parts =
            blocks_regular(plan_scratch(plan, (size_t)size * output.bytes).at, size, output.bytes);
        each.call.work.collective = ALLTOALLV;
        each.call.output_blocks = parts;
        exchange_directly(plan, &each.call, 0, DIRECT_WINDOW);
        for (int i = 1; i < size; i++)
            plan_reduce(plan, output, i == 1 ? block(&parts, 0) : output, block(&parts, i));
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    return any_linear.cost(work, how);
}

const algorithm reduce_scatter_linear = {.name = "linear", .build = build, .cost = cost_of};
