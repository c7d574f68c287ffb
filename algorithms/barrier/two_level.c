/* Two-level barrier: each node's first leader waits for its ranks, meets the other first leaders,
 * and releases its ranks. On one narrow node, every rank simply polls all the others. */
#include "algorithms/catalogue.h"
#include "algorithms/node/node.h"
#include "algorithms/ports/ports.h"

static void build(builder *plan, const call *call)
{
    node here = node_open(plan, call, levels_of(&call->work, &call->configuration), 0);
    if (here.levels.method == METHOD_PORTS) {
        barrier_by_ports(&here);
        return;
    }
    if (here.levels.method == METHOD_FLAT) {
        node_sync(&here);
        return;
    }
    node_fan_in(&here);
    struct call between = node_network_call(&here, BARRIER);
    node_run_network(&here, &between);
    node_fan_out(&here);
}

const algorithm barrier_two_level = {.name = "two_level",
                                     .takes_radix = true,
                                     .writes_slots = true,
                                     .hierarchy = &two_levels,
                                     .methods =
                                         METHOD_BIT(FLAT) | METHOD_BIT(LEADER) | METHOD_BIT(PORTS),
                                     .build = build,
                                     .cost = levels_cost};
