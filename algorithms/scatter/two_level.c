/* Two-level scatter: the root puts the blocks in its carriers' slots, the carriers scatter them
 * between nodes, and each rank copies its own out. */
#include "algorithms/node/cargo.h"
#include "algorithms/node/handover.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/registry.h"

static void build_segment(node *here)
{
    const call *call = here->call;
    bool is_root = call->group.me == call->root;
    cargo load = cargo_of(here, &call->input_blocks, 0);
    struct call between = node_network_call(here, SCATTER);
    for (int rank = 0; is_root && rank < call->group.size; rank++)
        if (rank != call->root || !here->alone)
            plan_copy(here->plan, load.of_rank[rank], block(&call->input_blocks, rank));
    if (between.root == here->index)
        node_fan_out(here);

    between.input_blocks = load.by_node;
    between.output = block(&load.by_node, here->index);
    node_run_network(here, &between);
    if (between.root != here->index && here->levels.carriers < here->size)
        node_hear_carriers(here);
    if (is_root)
        copy_own_block(here->plan, call);
    else
        plan_copy(here->plan, call->output, load.of_rank[call->group.me]);
}

static void build(draft *plan, const call *call)
{
    hand_over_or_build_segments(plan, call, build_segment);
}

const algorithm scatter_two_level = {.name = "two_level",
                                     .takes_radix = true,
                                     .methods = METHOD_BIT(LEADER) | METHOD_BIT(SLICES) |
                                                METHOD_BIT(DIRECT),
                                     .build = build,
                                     .cost = levels_cost};
