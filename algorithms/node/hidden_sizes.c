/* two_level for gatherv, scatterv, alltoallv and alltoallw. Blocks go straight to their ranks. Across
 * nodes, and in a gatherv on a wide node, the short ones first go padded through the regular form,
 * which saves most of the messages or hand-overs. */
#include "algorithms/node/direct_exchange.h"
#include "algorithms/node/levels.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/registry.h"

static void build(builder *plan, const call *call)
{
    collective kind = call->work.collective;
    if (levels_are_skipped(&call->work, &call->configuration)) {
        exchange_in_node(plan, call, 0);
        return;
    }
    const algorithm *regular = kind == GATHERV    ? &gather_two_level
                               : kind == SCATTERV ? &scatter_two_level
                                                  : &alltoall_two_level;
    struct call rest = *call;
    rest.configuration.segment = 0; /* it was the padding */
    exchange_in_node(plan, &rest, send_short_blocks_padded(plan, call, regular));
}

const algorithm hidden_sizes_two_level = {.name = "two_level",
                                          .takes_radix = true,
                                          .takes_hidden_sizes = true,
                                          .methods = METHOD_BIT(LEADER) | METHOD_BIT(SLICES) |
                                                     METHOD_BIT(DIRECT),
                                          .build = build,
                                          .cost = levels_cost};
