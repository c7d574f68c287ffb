/* Linear: every block goes to its neighbour by message, also inside a node. */
#include "algorithms/catalogue.h"
#include "algorithms/neighbor/exchange.h"

static void build(builder *plan, const call *call)
{
    exchange_along_edges(&(edge_exchange){plan, call});
}

static cost cost_of(const workload *work, const configuration *how)
{
    (void)how;
    return cost_along_edges(work, false);
}

const algorithm neighbor_linear = {
    .name = "linear", .takes_hidden_sizes = true, .build = build, .cost = cost_of};
