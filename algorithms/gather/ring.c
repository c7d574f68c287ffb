/* Chain gather: each rank hands its own block towards the root, then those from behind it. The root
 * hears from one neighbour only, so nothing piles up there. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/patterns/spread.h"

static void build_segment(builder *plan, const call *call, size_t longest)
{
    group all = call->group;
    bool is_root = all.me == call->root;
    int behind_me = wrap(all, call->root - 1 - all.me);
    span spares[2] = {plan_scratch(plan, longest), plan_scratch(plan, longest)};
    span held = is_root ? NO_SPAN : call->input;
    for (int distance = 1; distance <= behind_me + 1; distance++) {
        span next = distance <= behind_me
                        ? block(&call->output_blocks, wrap(all, all.me + distance))
                        : NO_SPAN;
        if (!is_root)
            next = span_head(spares[distance % 2], next.bytes);
        plan_exchange(plan, held, member(all, all.me - 1), next, member(all, all.me + 1));
        held = is_root ? NO_SPAN : next;
    }
    copy_own_block(plan, call);
}

static void build(builder *plan, const call *call)
{
    for (segments each = segments_of(plan, call, segment_for(call, 2)); segments_next(&each);)
        build_segment(plan, &each.call, each.width);
}

const algorithm gather_ring = {.name = "ring", .build = build, .cost = lap_cost};
