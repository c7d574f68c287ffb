/* Token barrier: a token runs along the ranks to collect them, and back to release them.
 * It is the slowest, but a rank talks to two neighbours only. */
#include "algorithms/catalogue.h"

static void hand_on(builder *plan, group all, int from, int to)
{
    if (from >= 0 && from < all.size)
        plan_receive_token(plan, member(all, from));
    plan_wait(plan);
    if (to >= 0 && to < all.size)
        plan_send_token(plan, member(all, to));
}

static void build(builder *plan, const call *call)
{
    group all = call->group;
    hand_on(plan, all, all.me - 1, all.me + 1);
    hand_on(plan, all, all.me + 1, all.me - 1);
    plan_wait(plan);
}

static cost cost_of(const workload *work, const configuration *how)
{
    (void)how;
    return (cost){2 * (work->ranks - 1), 0};
}

const algorithm barrier_ring = {.name = "ring", .build = build, .cost = cost_of};
