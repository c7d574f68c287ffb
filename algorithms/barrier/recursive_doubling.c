/* Dissemination barrier: in each round a rank tells those a growing distance ahead, and hears from
 * those as far behind. It takes the fewest rounds, for any number of ranks. */
#include "algorithms/catalogue.h"

static void build(builder *plan, const call *call)
{
    group all = call->group;
    int radix = radix_of(&call->configuration, all.size);
    for (int64_t heard = 1; heard < all.size; heard *= radix) {
        for (int distance = (int)heard; distance < all.size && distance < heard * radix;
             distance += (int)heard) {
            plan_send_token(plan, member(all, all.me + distance));
            plan_receive_token(plan, member(all, all.me - distance));
        }
        plan_wait(plan);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    return (cost){rounds_to_reach(work->ranks, radix_of(how, work->ranks)), 0};
}

const algorithm barrier_recursive_doubling = {
    .name = "recursive_doubling", .takes_radix = true, .build = build, .cost = cost_of};
