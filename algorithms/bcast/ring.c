/* Chain bcast: segments flow from the root through all ranks, one after another. Once the pipeline
 * is full the data crosses each link just once, so it suits the longest messages. */
#include "algorithms/catalogue.h"
#include "algorithms/patterns/chain.h"

static void build(builder *plan, const call *call)
{
    group all = call->group;
    for (segments each =
             segments_of(plan, call, segment_for_chain(&call->work, &call->configuration));
         segments_next(&each);) {
        if (all.me != call->root)
            plan_receive(plan, each.call.output, member(all, all.me - 1));
        plan_wait(plan);
        if (wrap(all, all.me + 1) != call->root)
            plan_send(plan, each.call.output, member(all, all.me + 1));
    }
}

const algorithm bcast_ring = {
    .name = "ring", .takes_bounds = true, .build = build, .cost = chain_cost};
