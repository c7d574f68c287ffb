/* Linear reduce: each rank gets one block of every input straight from its owner, adds them up, and
 * sends the sum to the root. It moves the vector about twice for any number of ranks, in two rounds
 * of many messages, and keeps the order of sums. So it suits long vectors. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/patterns/phases.h"

static void build(builder *plan, const call *call)
{
    group all = call->group;
    for (segments each = segments_of(plan, call, segment_for(call, 1)); segments_next(&each);) {
        blocks input = blocks_even(each.call.input, all.size, call->work.element);
        struct call gather = {.work.collective = GATHERV,
                              .group = all,
                              .root = call->root,
                              .output_blocks = blocks_at(
                                  &input, all.me == call->root ? each.call.output.at : NO_SPAN.at)};
        blocks own = blocks_window(plan, &gather.output_blocks, all.me, 1);
        gather.input = block(&own, 0);
        reduce_scatter_directly(plan, call, &input, gather.input);
        exchange_directly(plan, &gather, 0, DIRECT_WINDOW);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    return allreduce_linear.cost(work, how);
}

const algorithm reduce_linear = {.name = "linear", .build = build, .cost = cost_of};
