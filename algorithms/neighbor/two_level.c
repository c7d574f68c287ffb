/* Two levels: a block goes through shared memory to a neighbour on the node, and by message to any
 * other. No third rank takes part. The segment is the longest buffer of an edge. */
#include "algorithms/catalogue.h"
#include "algorithms/neighbor/exchange.h"

static void build(builder *plan, const call *call)
{
    exchange_along_edges(&(edge_exchange){plan, call, node_shares_memory(call)});
}

static cost cost_of(const workload *work, const configuration *how)
{
    (void)how;
    return cost_along_edges(work, true);
}

const algorithm neighbor_two_level = {.name = "two_level",
                                      .takes_hidden_sizes = true,
                                      .writes_slots = true,
                                      .methods = METHOD_BIT(RELAY) | METHOD_BIT(DIRECT),
                                      .build = build,
                                      .cost = cost_of};
