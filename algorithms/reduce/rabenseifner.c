/* Rabenseifner's reduce: recursive halving leaves each rank a reduced block, and a tree gathers
 * them. It moves the vector about twice in all, in few rounds, so it suits long vectors. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/exchange.h"
#include "algorithms/patterns/tree.h"

static void build(builder *plan, const call *call)
{
    fold folded = fold_of(call->group, 2, call->root);
    group core = group_mirrored(folded.core);
    struct call gather = {.group = core,
                          .root = mirror_index(core.size, fold_run_of(&folded, call->root))};
    for (segments each = segments_of(plan, call, segment_for(call, 2)); segments_next(&each);) {
        span sum = call->group.me == call->root ? each.call.output : plan_scratch(plan, each.width);
        sums mine = fold_in(plan, &folded, own_sums(call, each.call.input), sum);
        if (!in_core(&folded))
            continue;
        blocks work = blocks_even(sum, core.size, call->work.element);
        reduce_scatter_by_halving(plan, &folded, mine, &work);
        gather_by_tree(plan, &gather, block(&work, core.me), &work);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    (void)how;
    cost half = halving_cost(work->ranks, (double)work->bytes);
    return cost_sum(fold_cost(work->ranks, 2, (double)work->bytes), cost_sum(half, half));
}

const algorithm reduce_rabenseifner = {.name = "rabenseifner", .build = build, .cost = cost_of};
