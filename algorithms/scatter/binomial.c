/* Tree scatter: each rank gets the blocks of its subtree as one message. The root sends few
 * messages, but blocks are forwarded, so it suits short ones. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/tree.h"

static void build(builder *plan, const call *call)
{
    for (segments each = segments_of(plan, call, segment_for(call, call->group.size));
         segments_next(&each);)
        scatter_by_tree(plan, call, &each.call.input_blocks, each.call.output);
}

static cost cost_of(const workload *work, const configuration *how)
{
    return tree_cost_of_blocks(work->ranks, how, (double)work->bytes);
}

const algorithm scatter_binomial = {
    .name = "binomial", .takes_radix = true, .build = build, .cost = cost_of};
