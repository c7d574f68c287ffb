/* Sweep scan: totals of subtrees flow up a tree, and prefixes flow down. It takes twice the rounds
 * of recursive doubling, but two messages a rank in all. */
#include "algorithms/catalogue.h"
#include "algorithms/patterns/tree.h"
#include "algorithms/scan/prefix.h"
#include "algorithms/segments.h"

static void build_segment(builder *plan, const call *call)
{
    tree mine = tree_for(call);
    size_t bytes = call->input.bytes;
    /* before[i] covers the ranks from this one up to child i. */
    span *before = builder_array(plan, (size_t)mine.children + 1, sizeof *before);
    before[0] = call->input;
    for (int i = 0; i < mine.children; i++) {
        before[i + 1] = plan_scratch(plan, bytes);
        plan_receive(plan, before[i + 1], tree_child(&mine, i).rank);
    }
    plan_wait(plan);
    for (int i = 0; i < mine.children; i++)
        plan_reduce(plan, before[i + 1], before[i], before[i + 1]);

    span prefix = NO_SPAN;
    if (mine.parent != NOBODY) {
        prefix = plan_scratch(plan, bytes);
        plan_exchange(plan, before[mine.children], mine.parent, prefix, mine.parent);
    }
    for (int i = mine.children - 1; i >= 0; i--) {
        /* before[i + 1] is spent. */
        plan_reduce(plan, before[i + 1], prefix, before[i]);
        plan_send(plan, prefix.bytes ? before[i + 1] : before[i], tree_child(&mine, i).rank);
    }
    plan_wait(plan);
    finish_scan(plan, call, prefix);
}

static void build(builder *plan, const call *call)
{
    int widest = tree_of(group_of_team(call->group.size, 0), 0,
                         radix_of(&call->configuration, call->group.size))
                     .children;
    for (segments each = segments_of(plan, call, segment_for(call, widest + 1));
         segments_next(&each);)
        build_segment(plan, &each.call);
}

static cost cost_of(const workload *work, const configuration *how)
{
    cost one_way = tree_cost(work->ranks, how, (double)work->bytes);
    return cost_sum(one_way, one_way);
}

const algorithm scan_binomial = {
    .name = "binomial", .takes_radix = true, .build = build, .cost = cost_of};
