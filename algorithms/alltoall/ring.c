/* Pairwise alltoall: in round d each rank sends to the one d ahead. No rank ever has two senders,
 * so it suits long blocks. */
#include "algorithms/catalogue.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/patterns/spread.h"

static void build(builder *plan, const call *call)
{
    exchange_directly(plan, call, 0, 1);
}

const algorithm alltoall_ring = {
    .name = "ring", .takes_hidden_sizes = true, .build = build, .cost = lap_cost};
