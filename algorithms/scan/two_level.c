/* Two-level scan: each run of ranks on a node scans in shared memory, its total takes part in an
 * exscan between the runs, and each rank adds what came before its run. */
#include "algorithms/catalogue.h"
#include "algorithms/node/combine.h"
#include "algorithms/node/prices.h"
#include "algorithms/scan/prefix.h"

static span vector_of(const node *here, int index)
{
    return span_head(node_slot(here, index), here->call->input.bytes);
}

/* One hop: every rank adds up the earlier ranks' inputs itself. */
static void flat(node *here)
{
    const call *call = here->call;
    int stage = node_next_stage(here);
    if (here->me < here->size - 1) {
        plan_copy(here->plan, vector_of(here, here->me), call->input);
        node_signal(here, stage);
    }
    span sum = call->work.collective == SCAN ? call->input : NO_SPAN;
    for (int i = here->me - 1; i >= 0; i--) {
        node_await(here, i, stage);
        if (sum.bytes)
            plan_reduce(here->plan, call->output, vector_of(here, i), sum);
        sum = sum.bytes ? call->output : vector_of(here, i);
    }
    plan_copy(here->plan, call->output, sum);
}

/* A pipeline with the least work: through the slots, and from one run to the next by a message. */
static void by_relay(node *here)
{
    const call *call = here->call;
    int stage = node_next_stage(here), rank = call->group.me;
    span prefix = NO_SPAN, sum = vector_of(here, here->me);
    if (here->me > 0) {
        prefix = vector_of(here, here->me - 1);
        node_await(here, here->me - 1, stage);
    } else if (rank > 0) {
        prefix = plan_scratch(here->plan, sum.bytes);
        plan_receive(here->plan, prefix, rank - 1);
        plan_wait(here->plan);
    }
    if (rank == call->group.size - 1) {
        finish_scan(here->plan, call, prefix);
        return;
    }
    if (rank > 0)
        plan_reduce(here->plan, sum, prefix, call->input);
    else
        plan_copy(here->plan, sum, call->input);
    if (here->me < here->size - 1)
        node_signal_to(here, here->me + 1, stage);
    else
        plan_send(here->plan, sum, rank + 1);
    if (call->work.collective == SCAN && rank > 0)
        plan_copy(here->plan, call->output, sum);
    else
        finish_scan(here->plan, call, prefix);
}

/* The leaders turn the slots into running sums. What came before the run lies in the second half
 * of the first leader's slot. */
static void by_slices(node *here)
{
    const call *call = here->call;
    span earlier = span_part(node_slot(here, here->first_leader), call->input.bytes,
                             here->index > 0 ? SIZE_MAX : 0);
    plan_copy(here->plan, vector_of(here, here->me), call->input);
    plan_add_all_readers(here->plan);
    node_tell_leaders(here);
    if (here->leader != NOBODY) {
        blocks slices = blocks_even(call->input, here->levels.leaders, call->work.element),
               before = blocks_at(&slices, earlier.at);
        span sum = node_slice(here, &slices, here->leader, 0);
        for (int i = 1; i < here->size; i++) {
            span next = node_slice(here, &slices, here->leader, i);
            plan_reduce(here->plan, next, sum, next);
            sum = next;
        }
        struct call between = node_network_call(here, EXSCAN);
        between.input = sum;
        between.output = block(&before, here->leader);
        node_run_network(here, &between);
    }
    node_hear_leaders(here);
    int last = call->work.collective == SCAN ? here->me : here->me - 1;
    span local = last >= 0 ? vector_of(here, last) : NO_SPAN;
    if (earlier.bytes && local.bytes)
        plan_reduce(here->plan, call->output, earlier, local);
    else
        plan_copy(here->plan, call->output, earlier.bytes ? earlier : local);
}

/* A slot holds its owner's input, then the total of each subgroup that it leads, and in a tier past
 * the tree's the sum of all ranks before it. */
static span total_of(const node *here, int index, int tier)
{
    size_t bytes = here->call->input.bytes;
    return span_part(node_slot(here, index), (size_t)tier * bytes, bytes);
}

/* Returns the last tier that I have a total of. Its stage is that tier + 1. */
static int post_totals(node *here)
{
    const subgroups *tree = node_tree(here);
    /* The total of a whole node is only for other nodes. */
    int tier = 0, needed = here->alone ? tree->depth - 1 : tree->depth;
    plan_copy(here->plan, total_of(here, here->me, 0), here->call->input);
    for (; tier < needed && tree->path[tier].own == 0; tier++) {
        span total = total_of(here, here->me, tier + 1), so_far = total_of(here, here->me, tier);
        plan_signal(here->plan, tier + 1);
        for (int i = 1; i < tree->path[tier].count; i++, so_far = total) {
            int other = tree->path[tier].members[i];
            node_await(here, other, tier + 1);
            plan_reduce(here->plan, total, so_far, total_of(here, other, tier));
        }
        plan_copy(here->plan, total, so_far);
    }
    plan_signal(here->plan, tier + 1);
    return tier;
}

/* Puts another rank's total before the sum so far. */
static span prepend(const node *here, int index, int tier, span sum, span result)
{
    node_await(here, index, tier + 1);
    if (!sum.bytes)
        return total_of(here, index, tier);
    plan_reduce(here->plan, result, total_of(here, index, tier), sum);
    return result;
}

static span prepend_tier(node *here, int tier, span sum, span result)
{
    subgroup round = node_tree(here)->path[tier];
    for (int i = round.own - 1; i >= 0; i--)
        sum = prepend(here, round.members[i], tier, sum, result);
    return sum;
}

/* For the leader of an innermost subgroup. */
static void post_earlier_sum(node *here, int top, int earlier)
{
    span result = total_of(here, here->me, earlier), sum = NO_SPAN;
    if (here->me == 0) {
        struct call between = node_network_call(here, EXSCAN);
        between.input = total_of(here, 0, top);
        between.output = result;
        node_run_network(here, &between);
    } else {
        for (int tier = 1; tier < node_tree(here)->depth; tier++)
            sum = prepend_tier(here, tier, sum, result);
        if (here->index > 0)
            sum = prepend(here, 0, earlier, sum, result);
        plan_copy(here->plan, result, sum);
    }
    plan_signal(here->plan, earlier + 1);
}

/* Totals go up the tree. The leader of each innermost subgroup adds those that stand before it in
 * the higher tiers, once for all its members. So a rank has few peers, however wide the node. */
static void by_tree(node *here)
{
    const call *call = here->call;
    const subgroups *tree = node_tree(here);
    int leader = tree->depth ? tree->path[0].leader : 0, earlier = tree->depth + !here->alone;
    if (tree->depth)
        node_add_readers(here, tree->path[0]);
    if (tree->depth && here->me == leader)
        node_add_readers(here, tree->inner_leaders);
    int top = post_totals(here);
    if (here->me == leader && (leader > 0 || !here->alone))
        post_earlier_sum(here, top, earlier);
    span sum = call->work.collective == SCAN ? call->input : NO_SPAN;
    if (tree->depth)
        sum = prepend_tier(here, 0, sum, call->output);
    if (leader > 0 || here->index > 0)
        sum = prepend(here, leader, earlier, sum, call->output);
    plan_copy(here->plan, call->output, sum);
}

static void build(builder *plan, const call *call)
{
    method chosen = levels_of(&call->work, &call->configuration).method;
    node_build_segments(plan, call,
                        chosen == METHOD_FLAT     ? flat
                        : chosen == METHOD_RELAY  ? by_relay
                        : chosen == METHOD_LEADER ? by_tree
                                                  : by_slices);
}

static void price_pass(priced_node *here)
{
    pricing *sum = &here->sum;
    peer_mix peers = peers_anywhere(sum);
    if (here->levels.method == METHOD_LEADER) {
        price_scan_by_tree(here);
    } else if (here->levels.method == METHOD_RELAY) {
        price_chain(here);
    } else if (here->levels.method == METHOD_FLAT) {
        price_copying(sum, here->size - 1, here->bytes);
        pricing_hand_on(sum);
        /* The last rank reads all the others, and the mean rank half of them. */
        price_reading(sum,
                      (reading){here->size / 2, here->size - 1, here->bytes, peers, here->size - 1,
                                .same_data = true, .reduces = true, .user_data = true});
    } else {
        price_copying(sum, here->size, here->bytes);
        price_tell_leaders(here);
        /* All leaders take the members in one order, so they cross between packages one way at a
         * time. */
        peer_mix in_step = peers;
        in_step.outside_package *= sum->parts[SAME_PACKAGE];
        price_reading(sum, (reading){here->leaders, here->size, here->bytes / here->leaders,
                                     in_step, here->size, .in_slot = true, .reduces = true});
        price_hear_leaders(here);
        price_reading(sum,
                      (reading){here->size, 1, here->bytes, peers, here->size, .user_data = true});
    }
}

static node_price price(const workload *work, const configuration *how, const node_figures *figures)
{
    return price_segments(work, how, figures, price_pass);
}

const algorithm scan_two_level = {.name = "two_level",
                                  .takes_radix = true,
                                  .hierarchy = &two_levels,
                                  .methods = METHOD_BIT(FLAT) | METHOD_BIT(LEADER) |
                                             METHOD_BIT(SLICES) | METHOD_BIT(RELAY),
                                  .build = build,
                                  .cost = levels_cost,
                                  .price = price};
