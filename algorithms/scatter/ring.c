/* Chain scatter: the root feeds all blocks to its neighbour, the farthest rank's first, and each
 * rank hands on all but its own. The root talks to one rank only. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/patterns/spread.h"

static void build_segment(builder *plan, const call *call, size_t longest)
{
    group all = call->group;
    span spares[2] = {plan_scratch(plan, longest), plan_scratch(plan, longest)}, held = NO_SPAN;
    for (int distance = wrap(all, call->root - 1 - all.me); distance >= 0; distance--) {
        span next = block(&call->input_blocks, wrap(all, all.me + distance));
        if (all.me != call->root)
            next = distance == 0 ? call->output : span_head(spares[distance % 2], next.bytes);
        plan_exchange(plan, held, member(all, all.me + 1), all.me == call->root ? NO_SPAN : next,
                      member(all, all.me - 1));
        held = next;
    }
    copy_own_block(plan, call);
}

static void build(builder *plan, const call *call)
{
    for (segments each = segments_of(plan, call, segment_for(call, 2)); segments_next(&each);)
        build_segment(plan, &each.call, each.width);
}

const algorithm scatter_ring = {.name = "ring", .build = build, .cost = lap_cost};
