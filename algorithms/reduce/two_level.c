/* Two-level reduce: each node sums its inputs in shared memory, at its first leader or in slices,
 * and only those sums cross the network. */
#include "algorithms/catalogue.h"
#include "algorithms/node/combine.h"
#include "algorithms/ports/ports.h"

static void by_leader(node *here)
{
    const call *call = here->call;
    bool is_root = call->group.me == call->root;
    span sum = is_root ? call->output : span_head(node_slot(here, here->me), call->input.bytes);
    sums total = node_total(here, sum);
    node_reduce(here, call->input, total);
    node_reduce_between(here, total, sum);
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
    sums total = node_total(here, sum);
    node_reduce_slices(here, &input, total);
    node_reduce_between(here, total, sum);
    if (here->ranks[here->first_leader] == call->root)
        node_collect_slices(here, &output, true);
}

static void build(builder *plan, const call *call)
{
    method chosen = levels_of(&call->work, &call->configuration).method;
    node_build_segments(plan, call,
                        chosen == METHOD_PORTS    ? reduce_by_ports
                        : chosen == METHOD_LEADER ? by_leader
                                                  : by_slices);
}

const algorithm reduce_two_level = {.name = "two_level",
                                    .takes_radix = true,
                                    .writes_slots = true,
                                    .hierarchy = &two_levels,
                                    .methods = METHOD_BIT(LEADER) | METHOD_BIT(PORTS) |
                                               METHOD_BIT(SLICES) | METHOD_BIT(RELAY) |
                                               METHOD_BIT(PAIRS),
                                    .build = build,
                                    .cost = levels_cost};
