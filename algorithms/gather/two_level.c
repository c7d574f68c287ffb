/* Two-level gather: leaders fetch the blocks of their members, and gather them on the root's node,
 * where the root copies them out. */
#include "algorithms/catalogue.h"
#include "algorithms/node/direct_exchange.h"
#include "algorithms/node/gathering.h"
#include "algorithms/node/leader_blocks.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/ports/ports.h"

static void up_the_tree_to_the_output(node *here)
{
    const call *call = here->call;
    span *targets = builder_array(here->plan, (size_t)here->size, sizeof *targets);
    for (int rank = 0; rank < here->size; rank++)
        targets[rank] = block(&call->output_blocks, rank);
    node_gather(here, call->input, targets);
}

/* The root copies the blocks out of the slots of its node's leaders, once each has signalled. */
static void copy_out(node *here)
{
    const call *call = here->call;
    int stage = node_next_stage(here);
    if (call->group.me != call->root) {
        node_signal_to(here, here->first_leader, stage);
        return;
    }
    copy_own_block(here->plan, call);
    leader_blocks held = leader_blocks_of(here, &call->output_blocks, 0);
    bool *awaited = builder_array(here->plan, (size_t)here->levels.leaders, sizeof *awaited);
    for (int distance = 1; distance < call->group.size; distance++) {
        int rank = wrap(call->group, call->root + distance), leader = held.leader[rank];
        if (!awaited[leader])
            node_await(here, node_leader(here, leader), stage);
        awaited[leader] = true;
        plan_copy(here->plan, block(&call->output_blocks, rank), held.of_rank[rank]);
    }
}

static void build_segment(node *here)
{
    const call *call = here->call;
    if (here->alone && here->levels.leaders == 1) {
        up_the_tree_to_the_output(here);
        return;
    }
    size_t bytes = call->output_blocks.size;
    blocks by_node = leader_blocks_by_node(here, bytes);
    span *targets = builder_array(here->plan, (size_t)here->size, sizeof *targets);
    for (int i = 0; i < here->size; i++)
        targets[i] = leader_block_of(here, &by_node, i, bytes);
    node_gather(here, here->alone && call->group.me == call->root ? NO_SPAN : call->input, targets);

    struct call between = node_network_call(here, GATHER);
    between.input = block(&by_node, here->index);
    between.output_blocks = by_node;
    node_run_network(here, &between);
    if (between.root == here->index && here->leader != NOBODY)
        copy_out(here);
}

static void build(builder *plan, const call *call)
{
    exchange_or_build_segments(
        plan, call, call->configuration.method == METHOD_PORTS ? gather_by_ports : build_segment);
}

const algorithm gather_two_level = {.name = "two_level",
                                    .takes_radix = true,
                                    .writes_slots = true,
                                    .hierarchy = &two_levels,
                                    .methods = METHOD_BIT(LEADER) | METHOD_BIT(PORTS) |
                                               METHOD_BIT(SLICES) | METHOD_BIT(DIRECT),
                                    .build = build,
                                    .cost = levels_cost};
