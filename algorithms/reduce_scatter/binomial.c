/* Tree reduce-scatter: a reduce of the whole vector, and a scatter. It sends the fewest messages
 * and keeps rank order, but moves the most data, so it suits short blocks. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/tree.h"
#include "algorithms/reduce_scatter/packing.h"

static void build(builder *plan, const call *call)
{
    int size = call->group.size;
    for (segments each = segments_of(plan, call, segment_for(call, 2 * size));
         segments_next(&each);) {
        blocks totals = blocks_scratch(plan, &each.call.input_blocks, 0, size);
        reduce_by_tree(plan, call, packed_input(plan, &each.call, NULL),
                       blocks_range(&totals, 0, size));
        scatter_by_tree(plan, call, &totals, each.call.output);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    double part = (double)work->bytes;
    return cost_sum(tree_cost(work->ranks, how, part * work->ranks),
                    tree_cost_of_blocks(work->ranks, how, part));
}

const algorithm reduce_scatter_binomial = {
    .name = "binomial", .takes_radix = true, .build = build, .cost = cost_of};
