/* Reduce by exchanges: an allreduce whose result only the root keeps. On a power of the radix it
 * takes as many rounds as the tree, but more messages. It keeps rank order, and its messages are
 * the same for any root. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/phases.h"

static void build(builder *plan, const call *call)
{
    size_t segment = segment_for(call, radix_of(&call->configuration, call->group.size));
    for (segments each = segments_of(plan, call, segment); segments_next(&each);) {
        span sum = call->group.me == call->root ? each.call.output : plan_scratch(plan, each.width);
        allreduce_by_exchange(plan, call, own_sums(call, each.call.input), sum);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    return allreduce_exchange_cost(work->ranks, how, (double)work->bytes);
}

const algorithm reduce_recursive_doubling = {
    .name = "recursive_doubling", .takes_radix = true, .build = build, .cost = cost_of};
