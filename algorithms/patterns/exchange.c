#include "algorithms/patterns/exchange.h"

span landing(span result, span other, span spare)
{
    return same_place(result.at, other.at) ? span_head(spare, result.bytes) : result;
}

sums fold_sums(const fold *folded, const sum_tree *tree, int first, int end, span data)
{
    return sums_of_members(tree, fold_first(folded, first), fold_first(folded, end), data);
}

sums fold_in(builder *plan, const fold *folded, sums input, span sum)
{
    if (!in_core(folded)) {
        sums_send(plan, input, member(folded->all, folded->head));
        plan_wait(plan);
    }
    if (!in_core(folded) || folded->count == 1)
        return input;
    int own_place = folded->head - folded->first, other = folded->first + !own_place;
    sums pair[2] = {input, input};
    pair[!own_place] = sums_receive(
        plan, sums_of_members(input.tree, other, other + 1, plan_scratch(plan, input.data.bytes)),
        member(folded->all, other));
    plan_wait(plan);
    return sums_merged(plan, sum, pair, 2);
}

void fold_out(builder *plan, const fold *folded, span result)
{
    if (!in_core(folded))
        plan_receive(plan, result, member(folded->all, folded->head));
    for (int other = folded->first; in_core(folded) && other < folded->first + folded->count;
         other++)
        if (other != folded->head)
            plan_send(plan, result, member(folded->all, other));
    plan_wait(plan);
}

cost fold_cost(int ranks, int radix, double bytes)
{
    int others = (ranks - 1) / core_within(ranks, radix);
    return (cost){others, others * bytes};
}

void reduce_scatter_by_halving(builder *plan, const fold *folded, sums mine, const blocks *work)
{
    group core = group_mirrored(folded->core);
    int half = core.size / 2;
    span spare = plan_scratch(plan, blocks_range(work, core.me & half, half).bytes);
    for (int count = half, distance = 1; count >= 1; count /= 2, distance *= 2) {
        bool is_upper = core.me & count;
        int peer = member(core, core.me ^ count), first = (folded->core.me ^ distance) & -distance;
        size_t lower = blocks_range(work, core.me & -(2 * count), count).bytes;
        sums halves[2] = {sums_part(mine, 0, lower), sums_part(mine, lower, SIZE_MAX)};
        span sum = blocks_range(work, core.me & -count, count);
        sums_send(plan, halves[!is_upper], peer);
        halves[!is_upper] = sums_receive(plan,
                                         fold_sums(folded, mine.tree, first, first + distance,
                                                   landing(sum, halves[is_upper].data, spare)),
                                         peer);
        plan_wait(plan);
        mine = sums_merged(plan, sum, halves, 2);
    }
}

cost halving_cost(int ranks, double bytes)
{
    int core = core_within(ranks, 2);
    return (cost){rounds_to_reach(core, 2), bytes * (core - 1) / core};
}
