/* Recursive-doubling allreduce: in each round, `radix` ranks trade their sums and add them up, so
 * each sum covers `radix` times as many ranks. It takes the fewest rounds, but moves the whole
 * vector in each, so it suits short ones. */
#include "algorithms/catalogue.h"
#include "algorithms/patterns/exchange.h"
#include "algorithms/patterns/phases.h"
#include "algorithms/patterns/tree.h"
#include "algorithms/segments.h"

static void trade_and_add(builder *plan, group core, int distance, const blocks *sums, span mine,
                          span output)
{
    int turn = core.me / distance % sums->count, first = core.me - turn * distance;
    for (int i = 0; i < sums->count; i++) {
        if (i != turn) {
            plan_send(plan, mine, member(core, first + i * distance));
            plan_receive(plan, block(sums, i), member(core, first + i * distance));
        }
    }
    plan_wait(plan);
    /* All add in the same order, so all get the same bits. The output is written last: it may be
     * `mine`. */
    span total = turn == 0 ? mine : block(sums, 0);
    for (int i = 1; i < sums->count; i++) {
        span next = i == sums->count - 1 ? output : block(sums, 0);
        plan_reduce(plan, next, total, i == turn ? mine : block(sums, i));
        total = next;
    }
}

void allreduce_by_exchange(builder *plan, const call *call, span input, span output)
{
    int radix = radix_of(&call->configuration, call->group.size);
    fold folded = fold_of(call->group, radix, NOBODY);
    place room = plan_scratch(plan, (size_t)radix * input.bytes).at;
    span mine = fold_in(plan, &folded, input, output);
    for (int distance = 1; in_core(&folded) && distance < folded.core.size; distance *= radix) {
        blocks sums = blocks_regular(room, fewer(radix, folded.core.size / distance), input.bytes);
        trade_and_add(plan, folded.core, distance, &sums, mine, output);
        mine = output;
    }
    fold_out(plan, &folded, output);
}

static void build(builder *plan, const call *call)
{
    size_t segment = segment_for(call, radix_of(&call->configuration, call->group.size));
    for (segments each = segments_of(plan, call, segment); segments_next(&each);)
        allreduce_by_exchange(plan, call, each.call.input, each.call.output);
}

cost allreduce_exchange_cost(int ranks, const configuration *how, double bytes)
{
    int radix = radix_of(how, ranks), core = core_within(ranks, radix);
    cost folding = fold_cost(ranks, radix, bytes);
    return cost_sum(tree_cost(core, how, bytes), cost_sum(folding, folding));
}

static cost cost_of(const workload *work, const configuration *how)
{
    return allreduce_exchange_cost(work->ranks, how, (double)work->bytes);
}

const algorithm allreduce_recursive_doubling = {
    .name = "recursive_doubling", .takes_radix = true, .build = build, .cost = cost_of};
