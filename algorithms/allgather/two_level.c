/* Two-level allgather: leaders fetch the blocks of their members and allgather them between nodes,
 * and all copy everything out. Each block crosses the network once for each node. */
#include "algorithms/catalogue.h"
#include "algorithms/node/combine.h"
#include "algorithms/node/direct_exchange.h"
#include "algorithms/node/gathering.h"
#include "algorithms/node/leader_blocks.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/ports/ports.h"

static void build_segment(node *here)
{
    const call *call = here->call;
    group all = call->group;
    if (here->levels.blocks_as_slices) {
        plan_copy(here->plan, node_summed_slice(here, &call->output_blocks, here->me), call->input);
        node_collect_slices(here, &call->output_blocks, false);
        return;
    }
    bool own_leaders = here->levels.leaders == here->size;
    leader_blocks held = leader_blocks_of(here, &call->output_blocks, 0);
    span *targets = builder_array(here->plan, (size_t)here->size, sizeof *targets);
    for (int i = 0; i < here->size; i++)
        targets[i] = held.of_rank[here->ranks[i]];
    node_gather(here, call->input, targets);

    struct call between = node_network_call(here, ALLGATHERV);
    between.input = block(&held.by_node, here->index);
    between.output_blocks = held.by_node;
    node_run_network(here, &between);

    int stage = 0;
    if (own_leaders && here->alone)
        stage = node_publish(here);
    else
        node_hear_leaders(here);
    copy_own_block(here->plan, call);
    for (int distance = 1; distance < all.size; distance++) {
        int rank = wrap(all, all.me + distance);
        if (stage)
            node_await(here, rank, stage);
        plan_copy(here->plan, block(&call->output_blocks, rank), held.of_rank[rank]);
    }
}

static void build(builder *plan, const call *call)
{
    exchange_or_build_segments(plan, call,
                               call->configuration.method == METHOD_PORTS ? allgather_by_ports
                                                                          : build_segment);
}

const algorithm allgather_two_level = {.name = "two_level",
                                       .takes_radix = true,
                                       .writes_slots = true,
                                       .hierarchy = &two_levels,
                                       .methods = METHOD_BIT(LEADER) | METHOD_BIT(PORTS) |
                                                  METHOD_BIT(SLICES) | METHOD_BIT(DIRECT),
                                       .build = build,
                                       .cost = levels_cost};
