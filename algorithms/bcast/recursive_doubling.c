/* Bcast as a scatter and a doubling allgather: the data crosses each link about twice in all, in
 * few rounds. It suits medium and long messages. */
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
        allgather_by_doubling(plan, all, radix_of(&call->configuration, all.size), &parts,
                              call->root);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    double part = (double)work->bytes / work->ranks;
    return cost_sum(tree_cost_of_blocks(work->ranks, how, part),
                    doubling_cost(work->ranks, radix_of(how, work->ranks), part));
}

const algorithm bcast_recursive_doubling = {
    .name = "recursive_doubling", .takes_radix = true, .build = build, .cost = cost_of};
