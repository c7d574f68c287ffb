/* Reduce-scatter by recursive halving: in each round a rank gives away the half that it will not
 * own. On a power of two it moves the least data possible in the fewest rounds. */
#include "algorithms/catalogue.h"
#include "algorithms/patterns/exchange.h"
#include "algorithms/segments.h"

/* The blocks of each run as one. */
static blocks merge_runs(builder *plan, const fold *folded, const blocks *all)
{
    if (folded->core.size == all->count)
        return *all;
    size_t *sums = builder_array(plan, (size_t)folded->core.size + 1, sizeof *sums);
    for (int i = 1; i <= folded->core.size; i++)
        sums[i] = blocks_range(all, 0, fold_first(folded, i)).bytes;
    return blocks_of_sums(all->base, sums, folded->core.size);
}

static void build_segment(builder *plan, const call *call, const fold *folded)
{
    group all = call->group;
    blocks input = blocks_packed(plan, &call->input_blocks),
           sums = blocks_scratch(plan, &input, 0, all.size);
    span mine =
        fold_in(plan, folded, blocks_range(&input, 0, all.size), blocks_range(&sums, 0, all.size));
    if (!in_core(folded)) {
        plan_receive(plan, call->output, member(all, folded->head));
        return;
    }
    blocks work = merge_runs(plan, folded, &sums), source = blocks_at(&work, mine.at);
    reduce_scatter_by_halving(plan, folded->core, &source, &work);
    for (int other = all.me + 1; other < all.me + folded->count; other++)
        plan_send(plan, block(&sums, other), member(all, other));
    plan_copy(plan, call->output, block(&sums, all.me));
}

static void build(builder *plan, const call *call)
{
    fold folded = fold_of(call->group, 2, NOBODY);
    for (segments each = segments_of(plan, call, segment_for(call, call->group.size));
         segments_next(&each);) {
        build_segment(plan, &each.call, &folded);
        plan_wait(plan);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    (void)how;
    double part = (double)work->bytes, whole = part * work->ranks;
    return cost_sum(cost_sum(fold_cost(work->ranks, 2, whole), fold_cost(work->ranks, 2, part)),
                    halving_cost(work->ranks, whole));
}

const algorithm reduce_scatter_rabenseifner = {
    .name = "rabenseifner", .needs_commutative = true, .build = build, .cost = cost_of};
