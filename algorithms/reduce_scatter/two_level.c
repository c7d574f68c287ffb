/* Two-level reduce-scatter: each leader sums its node's inputs for the blocks that it carries, the
 * leaders reduce-scatter these between nodes, and each rank copies its block out. */
#include "algorithms/catalogue.h"
#include "algorithms/node/combine.h"
#include "algorithms/node/leader_blocks.h"
#include "algorithms/ports/ports.h"

/* Gives each leader the node's sums of the blocks that it carries. Those blocks together are its
 * slice. */
static void reduce_leader_blocks(node *here, const leader_blocks *held, size_t blocks_offset,
                                 sums total)
{
    const blocks *input = &here->call->input_blocks;
    int leaders = here->levels.leaders;
    contribution *parts = builder_array(here->plan, (size_t)input->count, sizeof *parts);
    size_t *ends = builder_array(here->plan, (size_t)leaders + 1, sizeof *ends);
    for (int rank = 0; rank < input->count; rank++) {
        parts[rank] = (contribution){block(input, rank), held->leader[rank],
                                     (size_t)held->of_rank[rank].at.offset - blocks_offset};
        ends[held->leader[rank] + 1] += held->of_rank[rank].bytes;
    }
    for (int i = 0; i < leaders; i++)
        ends[i + 1] += ends[i];
    blocks slices = blocks_of_sums(node_slot(here, here->me).at, ends, leaders);
    if (node_relays(here, leaders)) {
        node_relay(here, &slices, parts, input->count, total.data);
        return;
    }
    for (const contribution *part = parts; part < parts + input->count; part++)
        plan_copy(here->plan, span_part(block(&slices, part->slice), part->offset, SIZE_MAX),
                  part->data);
    if (leaders == 1)
        node_reduce(here, block(&slices, 0), total);
    else
        node_reduce_slices(here, &slices, total);
}

static void build_segment(node *here)
{
    const call *call = here->call;
    if (here->alone && here->levels.method != METHOD_LEADER) {
        node_reduce_slices(here, &call->input_blocks, node_total(here, call->output));
        return;
    }
    /* A single leader adds up in place. With several leaders, a slot holds the slices first, and
     * the blocks after them. */
    size_t blocks_offset = here->levels.leaders == 1 ? 0 : blocks_total(&call->input_blocks);
    leader_blocks held = leader_blocks_of(here, &call->input_blocks, blocks_offset);
    sums total = node_total(here, blocks_range(&held.by_node, 0, held.by_node.count));
    reduce_leader_blocks(here, &held, blocks_offset, total);

    struct call between = node_network_call(here, REDUCE_SCATTER);
    between.input_blocks = blocks_at(&held.by_node, total.data.at);
    between.input_stride = total.stride;
    between.output = block(&held.by_node, here->index);
    node_run_network(here, &between);
    node_hear_leaders(here);
    plan_copy(here->plan, call->output, held.of_rank[call->group.me]);
}

static void build(builder *plan, const call *call)
{
    node_build_segments(plan, call,
                        call->configuration.method == METHOD_PORTS ? reduce_scatter_by_ports
                                                                   : build_segment);
}

const algorithm reduce_scatter_two_level = {.name = "two_level",
                                            .takes_radix = true,
                                            .writes_slots = true,
                                            .hierarchy = &two_levels,
                                            .methods = METHOD_BIT(LEADER) | METHOD_BIT(PORTS) |
                                                       METHOD_BIT(SLICES) | METHOD_BIT(RELAY) |
                                                       METHOD_BIT(PAIRS),
                                            .build = build,
                                            .cost = levels_cost};
