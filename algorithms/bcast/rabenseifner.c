/* Bcast as a scatter and a ring allgather. It moves as much as the doubling form, in more rounds,
 * but only between neighbours and with no extra copy, so it suits long messages. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/spread.h"
#include "algorithms/patterns/tree.h"

static void build(builder *plan, const call *call)
{
    group all = call->group;
    for (segments each = segments_of(plan, call, segment_for(call, 1)); segments_next(&each);) {
        blocks parts = blocks_even(each.call.output, all.size, 1);
        scatter_by_tree(plan, call, &parts, block(&parts, all.me));
        allgather_by_ring(plan, all, &parts, call->root);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    double part = (double)work->bytes / work->ranks;
    return cost_sum(tree_cost_of_blocks(work->ranks, how, part), ring_cost(work->ranks, part));
}

const algorithm bcast_rabenseifner = {
    .name = "rabenseifner", .takes_radix = true, .build = build, .cost = cost_of};
