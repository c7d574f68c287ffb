/* Linear: every block goes straight to its rank, many at once. Nothing is forwarded or copied
 * twice, so it suits long blocks and small teams. It serves every collective that only moves data.
 */
#include "algorithms/catalogue.h"
#include "algorithms/patterns/direct.h"

static void build(builder *plan, const call *call)
{
    exchange_directly(plan, call, 0, DIRECT_WINDOW);
}

static cost cost_of(const workload *work, const configuration *how)
{
    (void)how;
    size_t others = (size_t)work->ranks - 1;
    return (cost){direct_turns(work->ranks, DIRECT_WINDOW), (double)(others * work->bytes),
                  (double)others};
}

const algorithm any_linear = {
    .name = "linear", .takes_hidden_sizes = true, .build = build, .cost = cost_of};
