/* Two-level alltoall: ranks put their blocks in their slots, and a leader sends all that its node
 * has for another node's ranks as one message, a *parcel*. That saves messages at the price of
 * extra copies, so it suits short blocks. Long ones go by the direct method, or on one node are
 * relayed in pieces. */
#include "algorithms/catalogue.h"
#include "algorithms/node/direct_exchange.h"
#include "algorithms/node/leader_blocks.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/ports/ports.h"

static span outgoing(const node *here, int index, int to_rank)
{
    size_t size = here->call->input_blocks.size;
    return span_part(node_slot(here, index), (size_t)to_rank * size, size);
}

/* A slot holds its owner's blocks for the window's peers, in the order of their shifts. */
static void on_one_node(node *here, int first, int end)
{
    const call *call = here->call;
    for (int shift = first; shift < end; shift++) {
        plan_add_reader(here->plan, node_peer(here, shift));
        plan_copy(here->plan, outgoing(here, here->me, shift - first),
                  block(&call->input_blocks, node_peer(here, shift)));
    }
    int stage = node_next_stage(here);
    plan_signal(here->plan, stage);
    if (first == 1)
        copy_own_block(here->plan, call);
    for (int shift = end - 1; shift >= first; shift--) {
        int sender = node_peer(here, -shift);
        node_await(here, sender, stage);
        plan_copy(here->plan, block(&call->output_blocks, sender),
                  outgoing(here, sender, shift - first));
    }
}

/* A parcel has a row for each sender, and in it a block for each receiver that the leader serves.
 * All parcels are as large as the largest. */
static span in_parcel(const node *here, const blocks *parcels, int part, int receiver, int sender)
{
    size_t size = here->call->input_blocks.size, leaders = (size_t)here->levels.leaders;
    size_t row = divide_up((size_t)here->levels.parts->largest, leaders);
    return span_part(block(parcels, part),
                     ((size_t)sender * row + (size_t)receiver / leaders) * size, size);
}

static void pack_parcels(const node *here, const blocks *parcels)
{
    const partition *parts = here->levels.parts;
    if (parts->smallest != parts->largest)
        plan_zero(here->plan, blocks_range(parcels, 0, parts->count));
    for (int part = 0; part < parts->count; part++)
        for (int sender = 0; sender < here->size; sender++)
            for (int receiver = here->leader; receiver < part_size(parts, part);
                 receiver += here->levels.leaders)
                plan_copy(here->plan, in_parcel(here, parcels, part, receiver, sender),
                          outgoing(here, sender, node_rank_after_leader(here, part, receiver)));
}

static void across_nodes(node *here)
{
    const call *call = here->call;
    const partition *parts = here->levels.parts;
    blocks shared = blocks_at(&call->input_blocks, node_slot(here, here->me).at);
    window_fill(here->plan, &shared, &call->input_blocks, 0);
    node_tell_leaders(here);

    span arrivals = span_part(node_slot(here, node_leader(here, here->me % here->levels.leaders)),
                              blocks_total(&shared), SIZE_MAX);
    struct call between = node_network_call(here, ALLTOALL);
    between.output_blocks =
        blocks_regular(arrivals.at, parts->count, arrivals.bytes / (size_t)parts->count);
    if (here->leader != NOBODY) {
        between.input_blocks = blocks_scratch(here->plan, &between.output_blocks, 0, parts->count);
        pack_parcels(here, &between.input_blocks);
        node_run_network(here, &between);
    }
    if (here->levels.leaders < here->size)
        node_hear_leaders(here);
    for (int part = 0; part < parts->count; part++)
        for (int sender = 0; sender < part_size(parts, part); sender++)
            plan_copy(here->plan,
                      block(&call->output_blocks, node_rank_after_leader(here, part, sender)),
                      in_parcel(here, &between.output_blocks, part, here->me, sender));
}

static void build(builder *plan, const call *call)
{
    exchange_or_build_windows(plan, call, on_one_node,
                              call->configuration.method == METHOD_PORTS ? alltoall_by_ports
                                                                         : across_nodes);
}

const algorithm alltoall_two_level = {.name = "two_level",
                                      .takes_radix = true,
                                      .writes_slots = true,
                                      .hierarchy = &two_levels,
                                      .methods = METHOD_BIT(LEADER) | METHOD_BIT(PORTS) |
                                                 METHOD_BIT(SLICES) | METHOD_BIT(RELAY) |
                                                 METHOD_BIT(DIRECT),
                                      .build = build,
                                      .cost = levels_cost};
