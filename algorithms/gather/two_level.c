/* Two-level gather: ranks put their blocks in their leaders' slots, the leaders gather them on
 * the root's node, and the root copies them out. */
#include "algorithms/node/direct_exchange.h"
#include "algorithms/node/leader_blocks.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/registry.h"

static void build_segment(node *here)
{
    const call *call = here->call;
    bool is_root = call->group.me == call->root;
    span own;
    blocks by_node = leader_blocks_by_node(here, call->output_blocks.size, &own);
    if (!is_root || !here->alone)
        plan_copy(here->plan, own, call->input);
    copy_own_block(here->plan, call);
    if (!here->alone && here->levels.leaders < here->size)
        node_tell_leaders(here);

    struct call between = node_network_call(here, GATHER);
    between.input = block(&by_node, here->index);
    between.output_blocks = by_node;
    node_run_network(here, &between);
    if (between.root != here->index)
        return;

    int stage = here->alone ? node_publish_to_first_leader(here) : 0;
    if (!here->alone && here->levels.leaders > 1)
        node_fan_in(here);
    if (!is_root)
        return;
    leader_blocks held = leader_blocks_of(here, &call->output_blocks, 0);
    for (int distance = 1; distance < call->group.size; distance++) {
        int rank = wrap(call->group, call->root + distance);
        if (here->alone)
            node_collect(here, rank, stage);
        plan_copy(here->plan, block(&call->output_blocks, rank), held.of_rank[rank]);
    }
}

static void build(builder *plan, const call *call)
{
    exchange_or_build_segments(plan, call, build_segment);
}

const algorithm gather_two_level = {.name = "two_level",
                                    .takes_radix = true,
                                    .methods = METHOD_BIT(LEADER) | METHOD_BIT(SLICES) |
                                               METHOD_BIT(DIRECT),
                                    .build = build,
                                    .cost = levels_cost};
