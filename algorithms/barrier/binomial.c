/* Tree barrier: arrivals flow up a tree, and the release flows down. It takes twice the rounds of
 * dissemination but the fewest messages, which pays where messages queue for one link or core. */
#include "algorithms/catalogue.h"
#include "algorithms/patterns/tree.h"

static void build(builder *plan, const call *call)
{
    tree mine = tree_for(call);
    for (int i = 0; i < mine.children; i++)
        plan_receive_token(plan, tree_child(&mine, i).rank);
    plan_wait(plan);
    if (mine.parent != NOBODY) {
        plan_send_token(plan, mine.parent);
        plan_receive_token(plan, mine.parent);
        plan_wait(plan);
    }
    for (int i = 0; i < mine.children; i++)
        plan_send_token(plan, tree_child_by_size(&mine, i).rank);
    plan_wait(plan);
}

static cost cost_of(const workload *work, const configuration *how)
{
    cost one_way = tree_cost(work->ranks, how, 0);
    return cost_sum(one_way, one_way);
}

const algorithm barrier_binomial = {
    .name = "binomial", .takes_radix = true, .build = build, .cost = cost_of};
