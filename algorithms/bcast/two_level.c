/* Two-level bcast: the data crosses the network once for each node, carried by its first leader or
 * in slices by several ranks, and the others copy it out of shared memory. */
#include "algorithms/catalogue.h"
#include "algorithms/node/combine.h"
#include "algorithms/node/direct_exchange.h"
#include "algorithms/ports/ports.h"

static void by_leader(node *here)
{
    span data = here->call->output;
    call between = node_network_call(here, BCAST);
    between.input = between.output = data;
    node_run_network(here, &between);
    node_bcast(here, data, data);
}

static void by_slices(node *here)
{
    span data = here->call->output;
    call between = node_network_call(here, BCAST);
    blocks slices = blocks_even(data, here->levels.leaders, 1);
    int mine = more(here->leader, 0);
    if (between.root == here->index) {
        node_bcast(here, data, data);
        between.input = between.output = block(&slices, mine);
        node_run_network(here, &between);
    } else {
        between.input = between.output = node_summed_slice(here, &slices, mine);
        node_run_network(here, &between);
        node_collect_slices(here, &slices, false);
    }
}

static void build(builder *plan, const call *call)
{
    method chosen = levels_of(&call->work, &call->configuration).method;
    exchange_or_build_segments(plan, call,
                               chosen == METHOD_PORTS    ? bcast_by_ports
                               : chosen == METHOD_LEADER ? by_leader
                                                         : by_slices);
}

const algorithm bcast_two_level = {.name = "two_level",
                                   .takes_radix = true,
                                   .writes_slots = true,
                                   .hierarchy = &two_levels,
                                   .methods = METHOD_BIT(LEADER) | METHOD_BIT(PORTS) |
                                              METHOD_BIT(SLICES) | METHOD_BIT(DIRECT),
                                   .build = build,
                                   .cost = levels_cost};
