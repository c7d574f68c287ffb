/* Two-level reduce-scatter: each carrier sums its node's inputs for the blocks that it carries, the
 * carriers reduce-scatter these between nodes, and each rank copies its block out. */
#include "algorithms/node/cargo.h"
#include "algorithms/node/combine.h"
#include "algorithms/registry.h"

/* Leaves each carrier the node's sums of its cargo, which is one slice. */
static void reduce_cargo(node *here, const cargo *load, size_t cargo_offset)
{
    const blocks *input = &here->call->input_blocks;
    int carriers = here->levels.carriers;
    ingredient *parts = draft_array(here->plan, (size_t)input->count, sizeof *parts);
    size_t *sums = draft_array(here->plan, (size_t)carriers + 1, sizeof *sums);
    for (int rank = 0; rank < input->count; rank++) {
        parts[rank] = (ingredient){block(input, rank), load->carrier[rank],
                                   (size_t)load->of_rank[rank].at.offset - cargo_offset};
        sums[load->carrier[rank] + 1] += load->of_rank[rank].bytes;
    }
    for (int i = 0; i < carriers; i++)
        sums[i + 1] += sums[i];
    blocks slices = blocks_of_sums(node_slot(here, here->me).at, sums, carriers);
    span sum = blocks_range(&load->by_node, 0, load->by_node.count);
    if (node_relays(here, carriers)) {
        node_relay(here, &slices, parts, input->count, sum);
        return;
    }
    for (const ingredient *part = parts; part < parts + input->count; part++)
        plan_copy(here->plan, span_part(block(&slices, part->slice), part->offset, SIZE_MAX),
                  part->data);
    if (carriers == 1)
        node_reduce(here, block(&slices, 0), sum);
    else
        node_reduce_slices(here, &slices, sum);
}

static void build_segment(node *here)
{
    const call *call = here->call;
    if (here->alone && here->levels.method != METHOD_LEADER) {
        node_reduce_slices(here, &call->input_blocks, call->output);
        return;
    }
    /* A leader adds up in place. Otherwise the slots hold the slices first, and the cargo after
     * them. */
    size_t cargo_offset = here->levels.carriers == 1 ? 0 : blocks_total(&call->input_blocks);
    cargo load = cargo_of(here, &call->input_blocks, cargo_offset);
    reduce_cargo(here, &load, cargo_offset);

    struct call between = node_network_call(here, REDUCE_SCATTER);
    between.input_blocks = load.by_node;
    between.output = block(&load.by_node, here->index);
    node_run_network(here, &between);
    node_hear_carriers(here);
    plan_copy(here->plan, call->output, load.of_rank[call->group.me]);
}

static void build(draft *plan, const call *call)
{
    node_build_segments(plan, call, build_segment);
}

const algorithm reduce_scatter_two_level = {.name = "two_level",
                                            .takes_radix = true,
                                            .methods = METHOD_BIT(LEADER) | METHOD_BIT(SLICES) |
                                                       METHOD_BIT(RELAY),
                                            .build = build,
                                            .cost = levels_cost};
