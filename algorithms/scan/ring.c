/* Chain scan: each rank adds its input to the prefix that it gets and hands the sum on, segment by
 * segment. It does the least work of all, so it suits long vectors. */
#include "algorithms/catalogue.h"
#include "algorithms/patterns/chain.h"
#include "algorithms/scan/prefix.h"

static void build_segment(builder *plan, const call *call)
{
    group all = call->group;
    bool last = all.me == all.size - 1, inclusive = call->work.collective == SCAN;
    span prefix = NO_SPAN, sum = call->input;
    if (all.me > 0) {
        prefix = plan_scratch(plan, call->input.bytes);
        plan_receive(plan, prefix, member(all, all.me - 1));
        plan_wait(plan);
        sum = inclusive ? call->output : plan_scratch(plan, prefix.bytes);
        if (inclusive || !last)
            plan_reduce(plan, sum, prefix, call->input);
    }
    if (!last)
        plan_send(plan, sum, member(all, all.me + 1));
    if (all.me == 0 || !inclusive)
        finish_scan(plan, call, prefix);
    plan_wait(plan);
}

static void build(builder *plan, const call *call)
{
    for (segments each =
             segments_of(plan, call, segment_for_chain(&call->work, &call->configuration));
         segments_next(&each);)
        build_segment(plan, &each.call);
}

const algorithm scan_ring = {
    .name = "ring", .has_own_order = true, .build = build, .cost = chain_cost};
