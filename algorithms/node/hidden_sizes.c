/* two_level for gatherv, scatterv, alltoallv and alltoallw. Blocks go straight to their ranks.
 * Across nodes, and in a gatherv on a wide node, the short ones are first padded and sent by the
 * regular collective, which saves most of the messages or signals. */
#include "algorithms/catalogue.h"
#include "algorithms/node/direct_exchange.h"
#include "algorithms/node/levels.h"
#include "algorithms/patterns/direct.h"

static const algorithm *regular_form(collective kind)
{
    return kind == GATHERV    ? &gather_two_level
           : kind == SCATTERV ? &scatter_two_level
                              : &alltoall_two_level;
}

static void build(builder *plan, const call *call)
{
    if (levels_are_skipped(&call->work, &call->configuration)) {
        exchange_in_node(plan, call, 0);
        return;
    }
    const algorithm *regular = regular_form(call->work.collective);
    struct call rest = *call;
    /* For these collectives, "segment" is the size to which short blocks are padded. */
    rest.configuration.segment = 0;
    exchange_in_node(plan, &rest, send_short_blocks_padded(plan, call, regular));
}

static length_limits limits(const workload *work, const configuration *how)
{
    configuration rest = *how;
    rest.segment = 0;
    return levels_are_skipped(work, how) ? exchange_limits(work, how, 0)
                                         : exchange_limits(work, &rest, padding_of(work, how));
}

const algorithm hidden_sizes_two_level = {.name = "two_level",
                                          .takes_radix = true,
                                          .writes_slots = true,
                                          .takes_hidden_sizes = true,
                                          .hierarchy = &two_levels,
                                          .methods = METHOD_BIT(LEADER) | METHOD_BIT(PORTS) |
                                                     METHOD_BIT(SLICES) | METHOD_BIT(DIRECT),
                                          .build = build,
                                          .cost = levels_cost,
                                          .limits = limits};
