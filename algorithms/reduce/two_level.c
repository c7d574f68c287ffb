/* Two-level reduce: each node sums its inputs in shared memory, at its first leader or in slices,
 * and only those sums cross the network. */
#include "algorithms/catalogue.h"
#include "algorithms/node/combine.h"
#include "algorithms/node/prices.h"

static void reduce_between_nodes(const node *here, span sum)
{
    call between = node_network_call(here, REDUCE);
    between.input = between.output = sum;
    node_run_network(here, &between);
}

static void by_leader(node *here)
{
    const call *call = here->call;
    bool is_root = call->group.me == call->root;
    span sum = is_root ? call->output : span_head(node_slot(here, here->me), call->input.bytes);
    node_reduce(here, call->input, sum);
    reduce_between_nodes(here, sum);
}

static void by_slices(node *here)
{
    const call *call = here->call;
    bool is_root = call->group.me == call->root;
    blocks input = blocks_even(call->input, here->levels.leaders, call->work.element),
           output = blocks_at(&input, call->output.at);
    span sum = is_root && !slices_are_collected_in_tiers(call->work.resources.layout, input.count)
                   ? block(&output, 0)
                   : node_summed_slice(here, &input, more(here->leader, 0));
    node_reduce_slices(here, &input, sum);
    reduce_between_nodes(here, sum);
    if (here->ranks[here->first_leader] == call->root)
        node_collect_slices(here, &output, true);
}

static void build(builder *plan, const call *call)
{
    node_build_segments(plan, call,
                        levels_of(&call->work, &call->configuration).method == METHOD_LEADER
                            ? by_leader
                            : by_slices);
}

static void price_pass(priced_node *here)
{
    if (here->levels.method == METHOD_LEADER) {
        price_fan_in(here, here->bytes, TREE_REDUCES);
        return;
    }
    price_reduce_slices(here, here->bytes);
    price_collect_slices(here, here->bytes, true);
}

static node_price price(const workload *work, const configuration *how, const node_figures *figures)
{
    return price_segments(work, how, figures, price_pass);
}

const algorithm reduce_two_level = {.name = "two_level",
                                    .takes_radix = true,
                                    .hierarchy = &two_levels,
                                    .methods =
                                        METHOD_BIT(LEADER) | METHOD_BIT(SLICES) | METHOD_BIT(RELAY),
                                    .build = build,
                                    .cost = levels_cost,
                                    .price = price};
