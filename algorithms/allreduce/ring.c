/* Ring allreduce: after one lap each rank owns a reduced block, and a second lap spreads them. No
 * algorithm moves less data, and only neighbours talk; the many rounds need long vectors to pay. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/phases.h"
#include "algorithms/patterns/spread.h"

static void build(builder *plan, const call *call)
{
    group all = call->group;
    /* Scratch holds two blocks, so a larger ring can afford longer segments. */
    size_t segment = segment_for(call, 2) * (call->configuration.segment ? 1 : (size_t)all.size);
    for (segments each = segments_of(plan, call, segment); segments_next(&each);) {
        blocks input = blocks_even(each.call.input, all.size, call->work.element);
        blocks output = blocks_at(&input, each.call.output.at);
        reduce_scatter_by_ring(plan, all, &input, block(&output, all.me));
        allgather_by_ring(plan, all, &output, NOBODY);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    (void)how;
    cost lap = ring_cost(work->ranks, (double)work->bytes / work->ranks);
    return cost_sum(lap, lap);
}

const algorithm allreduce_ring = {.name = "ring",
                                  .needs_commutative = true,
                                  .has_own_order = true,
                                  .build = build,
                                  .cost = cost_of};
