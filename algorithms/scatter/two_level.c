/* Two-level scatter: the root puts the blocks in its leaders' slots, the leaders scatter them
 * between nodes, and each rank copies its own out. */
#include "algorithms/node/direct_exchange.h"
#include "algorithms/node/leader_blocks.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/registry.h"

static void load_leaders(const node *here)
{
    const call *call = here->call;
    leader_blocks held = leader_blocks_of(here, &call->input_blocks, 0);
    for (int rank = 0; rank < call->group.size; rank++)
        if (rank != call->root || !here->alone)
            plan_copy(here->plan, held.of_rank[rank], block(&call->input_blocks, rank));
}

static void build_segment(node *here)
{
    const call *call = here->call;
    bool is_root = call->group.me == call->root;
    struct call between = node_network_call(here, SCATTER);
    if (is_root)
        load_leaders(here);
    if (between.root == here->index)
        node_fan_out(here);

    span own;
    between.input_blocks = leader_blocks_by_node(here, call->input_blocks.size, &own);
    between.output = block(&between.input_blocks, here->index);
    node_run_network(here, &between);
    if (between.root != here->index && here->levels.leaders < here->size)
        node_hear_leaders(here);
    if (is_root)
        copy_own_block(here->plan, call);
    else
        plan_copy(here->plan, call->output, own);
}

static void build(builder *plan, const call *call)
{
    exchange_or_build_segments(plan, call, build_segment);
}

const algorithm scatter_two_level = {.name = "two_level",
                                     .takes_radix = true,
                                     .methods = METHOD_BIT(LEADER) | METHOD_BIT(SLICES) |
                                                METHOD_BIT(DIRECT),
                                     .build = build,
                                     .cost = levels_cost};
