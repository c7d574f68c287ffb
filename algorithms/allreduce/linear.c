/* Linear allreduce: each rank gets one block of every input straight from its owner, adds them up,
 * and sends the sum straight to all. It moves as little as the ring for any number of ranks, in two
 * rounds of many messages, and keeps the order of sums. So it suits long vectors. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/patterns/phases.h"

static void build(builder *plan, const call *call)
{
    group all = call->group;
    for (segments each = segments_of(plan, call, segment_for(call, 1)); segments_next(&each);) {
        blocks input = blocks_even(each.call.input, all.size, call->work.element);
        struct call spread = {.work.collective = ALLGATHERV,
                              .group = all,
                              .output_blocks = blocks_at(&input, each.call.output.at)};
        spread.input = block(&spread.output_blocks, all.me);
        reduce_scatter_directly(plan, call, &input, spread.input);
        exchange_directly(plan, &spread, 0, DIRECT_WINDOW);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    cost half = any_linear.cost(work, how);
    half.bytes /= work->ranks;
    return cost_sum(half, half);
}

const algorithm allreduce_linear = {.name = "linear", .build = build, .cost = cost_of};
