/* Recursive-doubling allreduce: in each round, `radix` ranks exchange their sums and add them up,
 * so each sum covers `radix` times as many ranks. It takes the fewest rounds, but moves the whole
 * vector in each, so it suits short vectors. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/exchange.h"
#include "algorithms/patterns/phases.h"
#include "algorithms/patterns/tree.h"

/* All of the round's ranks add in the same order, so all get the same bits. */
static sums trade_and_add(builder *plan, const fold *folded, int distance, const blocks *room,
                          sums mine, span output)
{
    group core = folded->core;
    int own_place = core.me / distance % room->count,
        base = core.me - core.me % (distance * room->count);
    sums *parts = builder_array(plan, (size_t)room->count, sizeof *parts);
    for (int i = 0; i < room->count; i++) {
        int peer = member(core, core.me + (i - own_place) * distance), first = base + i * distance;
        parts[i] = mine;
        if (i == own_place)
            continue;
        sums_send(plan, mine, peer);
        parts[i] = sums_receive(
            plan, fold_sums(folded, mine.tree, first, first + distance, block(room, i)), peer);
    }
    plan_wait(plan);
    return sums_merged(plan, output, parts, room->count);
}

void allreduce_by_exchange(builder *plan, const call *call, sums input, span output)
{
    int radix = radix_of(&call->configuration, call->group.size);
    fold folded = fold_of(call->group, radix, NOBODY);
    place scratch = plan_scratch(plan, (size_t)radix * output.bytes).at;
    sums mine = fold_in(plan, &folded, input, output);
    for (int distance = 1; in_core(&folded) && distance < folded.core.size; distance *= radix) {
        blocks room =
            blocks_regular(scratch, fewer(radix, folded.core.size / distance), output.bytes);
        mine = trade_and_add(plan, &folded, distance, &room, mine, output);
    }
    fold_out(plan, &folded, output);
}

static void build(builder *plan, const call *call)
{
    size_t segment = segment_for(call, radix_of(&call->configuration, call->group.size));
    for (segments each = segments_of(plan, call, segment); segments_next(&each);)
        allreduce_by_exchange(plan, call, own_sums(call, each.call.input), each.call.output);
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
