/* Reduce-scatter by recursive halving: in each round a rank gives away the half that it will not
 * own. On a power of two it moves the least data possible in the fewest rounds. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/exchange.h"
#include "algorithms/reduce_scatter/packing.h"

/* Halving leaves each head the block with its mirrored index, so the input is packed in that order.
 * The blocks of a run count as one. */
static void build_segment(builder *plan, const call *call, const fold *folded)
{
    group all = call->group, core = group_mirrored(folded->core);
    int *members = builder_array(plan, (size_t)all.size, sizeof *members), placed = 0;
    size_t *ends = builder_array(plan, (size_t)core.size + 1, sizeof *ends);
    for (int i = 0; i < core.size; i++) {
        int run = mirror_index(core.size, i), first = fold_first(folded, run),
            end = fold_first(folded, run + 1);
        ends[i + 1] = ends[i] + blocks_range(&call->input_blocks, first, end - first).bytes;
        while (first < end)
            members[placed++] = first++;
    }
    span totals = plan_scratch(plan, ends[core.size]);
    sums mine =
        fold_in(plan, folded, packed_input(plan, call, core.size > 2 ? members : NULL), totals);
    if (!in_core(folded)) {
        plan_receive(plan, call->output, member(all, folded->head));
        return;
    }
    blocks work = blocks_of_sums(totals.at, ends, core.size);
    reduce_scatter_by_halving(plan, folded, mine, &work);
    span run = block(&work, core.me);
    plan_send(plan, span_part(run, call->output.bytes, SIZE_MAX), member(all, all.me + 1));
    plan_copy(plan, call->output, span_head(run, call->output.bytes));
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
    .name = "rabenseifner", .build = build, .cost = cost_of};
