/* Tree allreduce: a reduce and a bcast. It takes twice the rounds of recursive doubling but the
 * fewest messages, which pays where messages queue for one link or core. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/tree.h"

static void build(builder *plan, const call *call)
{
    size_t segment = segment_for(call, radix_of(&call->configuration, call->group.size));
    for (segments each = segments_of(plan, call, segment); segments_next(&each);) {
        reduce_by_tree(plan, call, own_sums(call, each.call.input), each.call.output);
        bcast_by_tree(plan, call, each.call.output);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    cost one_way = tree_cost(work->ranks, how, (double)work->bytes);
    return cost_sum(one_way, one_way);
}

const algorithm allreduce_binomial = {
    .name = "binomial", .takes_radix = true, .build = build, .cost = cost_of};
