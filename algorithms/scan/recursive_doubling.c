/* Doubling scan: in each round a rank hears from the one a doubling distance behind, so its prefix
 * reaches twice as far back. It takes the fewest rounds, so it suits short vectors. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/scan/prefix.h"

static void build_segment(builder *plan, const call *call)
{
    group all = call->group;
    size_t bytes = call->input.bytes;
    span prefix = all.me > 0 ? plan_scratch(plan, bytes) : NO_SPAN;
    span incoming = plan_scratch(plan, bytes), outgoing = plan_scratch(plan, bytes);
    for (int distance = 1; distance < all.size; distance *= 2) {
        bool first = distance == 1, hears = all.me >= distance;
        if (all.me + distance < all.size) {
            bool alone = first || all.me == 0;
            if (!alone && all.me >= distance / 2)
                plan_reduce(plan, outgoing, prefix, call->input);
            plan_send(plan, alone ? call->input : outgoing, member(all, all.me + distance));
        }
        if (hears)
            plan_receive(plan, first ? prefix : incoming, member(all, all.me - distance));
        plan_wait(plan);
        if (hears && !first)
            plan_reduce(plan, prefix, incoming, prefix);
    }
    finish_scan(plan, call, prefix);
}

static void build(builder *plan, const call *call)
{
    for (segments each = segments_of(plan, call, segment_for(call, 2)); segments_next(&each);)
        build_segment(plan, &each.call);
}

static cost cost_of(const workload *work, const configuration *how)
{
    (void)how;
    int rounds = rounds_to_reach(work->ranks, 2);
    return (cost){rounds, rounds * (double)work->bytes};
}

const algorithm scan_recursive_doubling = {
    .name = "recursive_doubling", .has_own_order = true, .build = build, .cost = cost_of};
