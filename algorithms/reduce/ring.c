/* Ring reduce: one lap reduces each block at its owner, and a tree gathers them. It moves the
 * vector about twice for any number of ranks, in many rounds, so it suits the longest vectors. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/phases.h"
#include "algorithms/patterns/spread.h"
#include "algorithms/patterns/tree.h"

static void build(builder *plan, const call *call)
{
    group all = call->group;
    for (segments each = segments_of(plan, call, segment_for(call, 1)); segments_next(&each);) {
        blocks input = blocks_even(each.call.input, all.size, call->work.element);
        blocks output = blocks_at(&input, each.call.output.at);
        blocks own = blocks_window(plan, &output, all.me, 1);
        reduce_scatter_by_ring(plan, all, &input, block(&own, 0));
        gather_by_tree(plan, call, block(&own, 0), &output);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    double part = (double)work->bytes / work->ranks;
    return cost_sum(ring_cost(work->ranks, part), tree_cost_of_blocks(work->ranks, how, part));
}

const algorithm reduce_ring = {.name = "ring",
                               .needs_commutative = true,
                               .has_own_order = true,
                               .takes_radix = true,
                               .build = build,
                               .cost = cost_of};
