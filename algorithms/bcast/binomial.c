/* Tree bcast: each rank that has the data passes it to its children, the largest subtree first.
 * It takes the fewest rounds, but the root sends the data once a round, so it suits short messages.
 */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/tree.h"

static void build(builder *plan, const call *call)
{
    for (segments each = segments_of(plan, call, segment_for(call, 1)); segments_next(&each);)
        bcast_by_tree(plan, call, each.call.output);
}

static cost cost_of(const workload *work, const configuration *how)
{
    return tree_cost(work->ranks, how, (double)work->bytes);
}

const algorithm bcast_binomial = {
    .name = "binomial", .takes_radix = true, .takes_bounds = true, .build = build, .cost = cost_of};
