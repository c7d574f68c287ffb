/* Tree reduce: each rank adds its children's results to its own and passes the sum up. It takes the
 * fewest rounds and keeps rank order, but moves the whole vector in each, so it suits short ones.
 */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/tree.h"

static void build(builder *plan, const call *call)
{
    size_t segment = segment_for(call, radix_of(&call->configuration, call->group.size));
    for (segments each = segments_of(plan, call, segment); segments_next(&each);)
        reduce_by_tree(plan, call, own_sums(call, each.call.input), each.call.output);
}

static cost cost_of(const workload *work, const configuration *how)
{
    return tree_cost(work->ranks, how, (double)work->bytes);
}

const algorithm reduce_binomial = {
    .name = "binomial", .takes_radix = true, .build = build, .cost = cost_of};
