#include "algorithms/patterns/exchange.h"

span landing(span result, span other, span spare)
{
    return same_place(result.at, other.at) ? span_head(spare, result.bytes) : result;
}

span fold_in(builder *plan, const fold *folded, span input, span sum)
{
    if (!in_core(folded)) {
        plan_send(plan, input, member(folded->all, folded->head));
        plan_wait(plan);
        return input;
    }
    span incoming = plan_scratch(plan, folded->count > 1 ? input.bytes : 0);
    for (int other = folded->first; other < folded->first + folded->count; other++) {
        if (other == folded->head)
            continue;
        plan_receive(plan, incoming, member(folded->all, other));
        plan_wait(plan);
        plan_reduce(plan, sum, input, incoming);
        input = sum;
    }
    return input;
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

void reduce_scatter_by_halving(builder *plan, group core, const blocks *input, const blocks *work)
{
    int half = core.size / 2;
    span spare = plan_scratch(plan, blocks_range(input, core.me & half, half).bytes);
    for (int count = half; count >= 1; count /= 2, input = work) {
        int peer = core.me ^ count, kept = core.me & -count, given = peer & -count;
        span mine = blocks_range(input, kept, count), sum = blocks_range(work, kept, count);
        span theirs = landing(sum, mine, spare);
        plan_exchange(plan, blocks_range(input, given, count), member(core, peer), theirs,
                      member(core, peer));
        plan_reduce(plan, sum, mine, theirs);
    }
}

cost halving_cost(int ranks, double bytes)
{
    int core = core_within(ranks, 2);
    return (cost){rounds_to_reach(core, 2), bytes * (core - 1) / core};
}
