/* Tree allgather: a gather and a bcast. It sends the fewest messages and the most data, so it suits
 * short blocks where messages queue for one link or core. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/tree.h"

static void build(builder *plan, const call *call)
{
    int size = call->group.size;
    for (segments each = segments_of(plan, call, segment_for(call, size)); segments_next(&each);) {
        blocks window = blocks_window(plan, &each.call.output_blocks, 0, size);
        gather_by_tree(plan, call, each.call.input, &window);
        bcast_by_tree(plan, call, blocks_range(&window, 0, size));
        window_drain(plan, &window, &each.call.output_blocks, 0);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    double part = (double)work->bytes;
    return cost_sum(tree_cost_of_blocks(work->ranks, how, part),
                    tree_cost(work->ranks, how, part * work->ranks));
}

const algorithm allgather_binomial = {
    .name = "binomial", .takes_radix = true, .build = build, .cost = cost_of};
