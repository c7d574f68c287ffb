/* Rabenseifner's allreduce: recursive halving leaves each rank a reduced block, and recursive
 * doubling spreads them. On a power of two it moves the least data possible in few rounds. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/exchange.h"
#include "algorithms/patterns/spread.h"

static void build(builder *plan, const call *call)
{
    fold folded = fold_of(call->group, 2, NOBODY);
    group core = group_mirrored(folded.core);
    for (segments each = segments_of(plan, call, segment_for(call, 1)); segments_next(&each);) {
        sums mine = fold_in(plan, &folded, own_sums(call, each.call.input), each.call.output);
        if (in_core(&folded)) {
            blocks output = blocks_even(each.call.output, core.size, call->work.element);
            reduce_scatter_by_halving(plan, &folded, mine, &output);
            allgather_by_doubling(plan, core, 2, &output, NOBODY);
        }
        fold_out(plan, &folded, each.call.output);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    (void)how;
    double bytes = (double)work->bytes;
    cost half = cost_sum(fold_cost(work->ranks, 2, bytes), halving_cost(work->ranks, bytes));
    return cost_sum(half, half);
}

const algorithm allreduce_rabenseifner = {.name = "rabenseifner", .build = build, .cost = cost_of};
