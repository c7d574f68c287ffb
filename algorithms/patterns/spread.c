#include "algorithms/patterns/spread.h"

static void pass_on(builder *plan, group all, int holder, span sent, int to, span received,
                    int from)
{
    if (wrap(all, to) != holder)
        plan_send(plan, sent, member(all, to));
    if (all.me != holder)
        plan_receive(plan, received, member(all, from));
}

void allgather_by_ring(builder *plan, group all, const blocks *data, int holder)
{
    for (int behind = 0; behind < all.size - 1; behind++) {
        pass_on(plan, all, holder, block(data, wrap(all, all.me - behind)), all.me + 1,
                block(data, wrap(all, all.me - behind - 1)), all.me - 1);
        plan_wait(plan);
    }
}

static void double_in_pairs(builder *plan, group all, const blocks *window, int holder)
{
    for (int count = 1; count < all.size; count *= 2) {
        int peer = all.me ^ count;
        pass_on(plan, all, holder, blocks_range(window, all.me & -count, count), peer,
                blocks_range(window, peer & -count, count), peer);
        plan_wait(plan);
    }
}

/* The window starts at this member's own block. */
static void multiply_by_bruck(builder *plan, group all, int radix, const blocks *window, int holder)
{
    for (int64_t held = 1; held < all.size; held *= radix) {
        for (int distance = (int)held; distance < all.size && distance < held * radix;
             distance += (int)held) {
            int count = fewer((int)held, all.size - distance);
            pass_on(plan, all, holder, blocks_range(window, 0, count), all.me - distance,
                    blocks_range(window, distance, count), all.me + distance);
        }
        plan_wait(plan);
    }
}

void allgather_by_doubling(builder *plan, group all, int radix, const blocks *data, int holder)
{
    bool in_pairs = radix == 2 && core_within(all.size, 2) == all.size;
    int first = in_pairs ? 0 : all.me;
    blocks window = blocks_window(plan, data, first, all.size);
    if (all.me == holder)
        window_fill(plan, &window, data, first);
    else
        plan_copy(plan, block(&window, all.me - first), block(data, all.me));
    if (in_pairs)
        double_in_pairs(plan, all, &window, holder);
    else
        multiply_by_bruck(plan, all, radix, &window, holder);
    if (all.me != holder)
        window_drain(plan, &window, data, first);
}

cost ring_cost(int ranks, double bytes)
{
    return (cost){ranks - 1, (ranks - 1) * bytes};
}

cost lap_cost(const workload *work, const configuration *how)
{
    (void)how;
    return ring_cost(work->ranks, (double)work->bytes);
}

cost doubling_cost(int ranks, int radix, double bytes)
{
    return (cost){rounds_to_reach(ranks, radix), (ranks - 1) * bytes};
}
