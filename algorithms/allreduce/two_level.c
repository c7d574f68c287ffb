/* Two-level allreduce: each node sums its inputs in shared memory, the sums are allreduced between
 * nodes, and all copy the result out. Short vectors go through the first leader, long ones in
 * slices. */
#include "algorithms/catalogue.h"
#include "algorithms/node/combine.h"
#include "algorithms/node/prices.h"

/* One hop: every rank adds up all inputs itself, all in the same order. */
static void flat(node *here)
{
    span input = here->call->input, output = here->call->output, sum = NO_SPAN;
    plan_copy(here->plan, node_slot(here, here->me), input);
    int stage = node_publish(here);
    for (int i = 0; i < here->size; i++) {
        bool input_intact = i < 2 || !same_place(input.at, output.at);
        span next =
            i == here->me && input_intact ? input : span_head(node_slot(here, i), input.bytes);
        node_await(here, i, stage);
        plan_reduce(here->plan, output, sum, next);
        sum = i == 0 ? next : output;
    }
}

static void allreduce_between_nodes(const node *here, span sum)
{
    call between = node_network_call(here, ALLREDUCE);
    between.input = between.output = sum;
    node_run_network(here, &between);
}

static void by_leader(node *here)
{
    span output = here->call->output;
    node_reduce(here, here->call->input, output);
    allreduce_between_nodes(here, output);
    node_bcast(here, output, output);
}

static void by_slices(node *here)
{
    const call *call = here->call;
    blocks input = blocks_even(call->input, here->levels.leaders, call->work.element),
           output = blocks_at(&input, call->output.at);
    span sum = node_summed_slice(here, &input, more(here->leader, 0));
    node_reduce_slices(here, &input, sum);
    allreduce_between_nodes(here, sum);
    node_collect_slices(here, &output, false);
}

static void build(builder *plan, const call *call)
{
    method chosen = levels_of(&call->work, &call->configuration).method;
    node_build_segments(plan, call,
                        chosen == METHOD_FLAT     ? flat
                        : chosen == METHOD_LEADER ? by_leader
                                                  : by_slices);
}

static void price_pass(priced_node *here)
{
    if (here->levels.method == METHOD_FLAT) {
        price_copying(&here->sum, here->size, here->bytes);
        price_reading(&here->sum,
                      (reading){here->size, here->size - 1, here->bytes, peers_anywhere(&here->sum),
                                here->size, .same_data = true, .reduces = true});
    } else if (here->levels.method == METHOD_LEADER) {
        price_fan_in(here, here->bytes, TREE_REDUCES);
        price_bcast(here, here->bytes, false);
    } else {
        price_reduce_slices(here, here->bytes);
        price_collect_slices(here, here->bytes, false);
    }
}

static node_price price(const workload *work, const configuration *how, const node_figures *figures)
{
    return price_segments(work, how, figures, price_pass);
}

const algorithm allreduce_two_level = {.name = "two_level",
                                       .takes_radix = true,
                                       .hierarchy = &two_levels,
                                       .methods = METHOD_BIT(FLAT) | METHOD_BIT(LEADER) |
                                                  METHOD_BIT(SLICES) | METHOD_BIT(RELAY),
                                       .build = build,
                                       .cost = levels_cost,
                                       .price = price};
