/* Two-level scatter: the root puts the blocks in its slot, its node's leaders scatter them from
 * there between nodes, and each rank copies its own out. */
#include "algorithms/catalogue.h"
#include "algorithms/node/direct_exchange.h"
#include "algorithms/node/leader_blocks.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/ports/ports.h"

static void on_one_node(node *here, int first, int end)
{
    const call *call = here->call;
    size_t bytes = call->input_blocks.size;
    span slot = node_slot(here, call->root);
    int stage = node_next_stage(here), mine = node_after(here, -call->root);
    if (mine == 0) {
        for (int places = first; places < end; places++) {
            plan_add_reader(here->plan, node_after(here, places));
            plan_copy(here->plan, span_part(slot, (size_t)(places - first) * bytes, bytes),
                      block(&call->input_blocks, node_after(here, places)));
        }
        plan_signal(here->plan, stage);
        if (end == here->size)
            copy_own_block(here->plan, call);
    } else if (mine >= first && mine < end) {
        node_await(here, call->root, stage);
        plan_copy(here->plan, call->output, span_part(slot, (size_t)(mine - first) * bytes, bytes));
    }
}

/* The root's slot has a range for each leader, laid out as that leader's own slot would be. */
static place in_roots_slot(const node *here, int leader, place in_leaders_slot)
{
    size_t stretch = here->levels.most_blocks * here->call->input_blocks.size;
    return span_part(node_slot(here, here->first_leader),
                     (size_t)leader * stretch + (size_t)in_leaders_slot.offset, 0)
        .at;
}

static void post_blocks(const node *here)
{
    const blocks *input = &here->call->input_blocks;
    leader_blocks held = leader_blocks_of(here, input, 0);
    for (int rank = 0; rank < input->count; rank++)
        plan_copy(here->plan, (span){in_roots_slot(here, held.leader[rank], held.of_rank[rank].at)},
                  block(input, rank));
    plan_add_all_readers(here->plan);
}

static void across_nodes(node *here)
{
    const call *call = here->call;
    bool is_root = call->group.me == call->root;
    size_t bytes = call->input_blocks.size;
    struct call between = node_network_call(here, SCATTER);
    between.input_blocks = leader_blocks_by_node(here, bytes);
    if (is_root)
        post_blocks(here);
    if (between.root == here->index) {
        node_fan_out(here);
        between.input_blocks.base =
            in_roots_slot(here, node_after(here, -here->first_leader) % here->levels.leaders,
                          between.input_blocks.base);
    }
    between.output = block(&between.input_blocks, here->index);
    node_run_network(here, &between);
    if (between.root != here->index && here->levels.leaders < here->size)
        node_hear_leaders(here);
    if (is_root)
        copy_own_block(here->plan, call);
    else
        plan_copy(here->plan, call->output,
                  leader_block_of(here, &between.input_blocks, here->me, bytes));
}

static void build(builder *plan, const call *call)
{
    exchange_or_build_windows(plan, call, on_one_node,
                              call->configuration.method == METHOD_PORTS ? scatter_by_ports
                                                                         : across_nodes);
}

const algorithm scatter_two_level = {.name = "two_level",
                                     .takes_radix = true,
                                     .writes_slots = true,
                                     .hierarchy = &two_levels,
                                     .methods = METHOD_BIT(LEADER) | METHOD_BIT(PORTS) |
                                                METHOD_BIT(SLICES) | METHOD_BIT(DIRECT),
                                     .build = build,
                                     .cost = levels_cost};
