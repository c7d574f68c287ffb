/* The ports method for the collectives that only move data. */
#include "algorithms/node/gathering.h"
#include "algorithms/ports/board.h"
#include "algorithms/ports/ports.h"

static node_range own_node(const node *here)
{
    return (node_range){here->index, here->index + 1};
}

void barrier_by_ports(node *here)
{
    ports all = ports_open(here, 0);
    bool all_listen = ports_are_few(&all);
    node_fan_in(here);
    for (port_round *round = all.rounds; round < all.rounds + all.count; round++) {
        ports_publish(&all, round);
        ports_trade(&all, round);
        if (all_listen && round == all.rounds + all.count - 1)
            node_await(here, all.hub, round->published);
        else if (here->me != all.hub)
            continue;
        ports_await_arrivals(&all, round);
    }
    if (!all_listen)
        node_fan_out(here);
}

/* Messages go straight from and to the program's buffers, so that the root's data may be shorter
 * than a receiver's buffer. */
void bcast_by_ports(node *here)
{
    span data = here->call->output;
    ports all = ports_open(here, 0);
    if (all.up.port != NOBODY)
        here->first_leader = all.up.port;
    if (here->me == all.up.port)
        plan_receive(here->plan, data, all.up.peer);
    plan_wait(here->plan);
    node_bcast(here, data, data);
    for (port_round *round = all.rounds + all.count; round-- > all.rounds;) {
        EACH_LINK (link, round)
            link->sent = data;
        ports_trade(&all, round);
    }
}

void scatter_by_ports(node *here)
{
    const call *call = here->call;
    ports all = ports_open(here, 0);
    int holder = all.up.port == NOBODY ? all.hub : all.up.port, stage = node_next_stage(here);
    board held = board_of(here, &call->input_blocks);
    held = board_at(&held, all.below, node_slot(here, holder));
    if (call->group.me == call->root)
        board_fill(here->plan, &held, &call->input_blocks);
    else if (here->me == holder)
        plan_receive(here->plan, board_part(&held, all.below), all.up.peer);
    plan_wait(here->plan);
    if (here->me == holder && here->size > 1)
        node_signal(here, stage);
    node_await(here, holder, stage);
    for (port_round *round = all.rounds + all.count; round-- > all.rounds;) {
        EACH_LINK (link, round)
            link->sent = board_part(&held, link->group);
        ports_trade(&all, round);
    }
    plan_copy(here->plan, call->output,
              call->group.me == call->root ? block(&call->input_blocks, call->root)
                                           : board_block(&held, here->index, here->me));
}

/* Gathers the node's blocks at the hub: into its board or, if `held` is NULL, into the call's
 * output. */
static void gather_in_node(node *here, const board *held)
{
    span *targets = builder_array(here->plan, (size_t)here->size, sizeof *targets);
    for (int i = 0; i < here->size; i++)
        targets[i] = held ? board_block(held, here->index, i)
                          : block(&here->call->output_blocks, here->ranks[i]);
    node_gather(here, here->call->input, targets);
}

static void take_rooms_for_blocks(ports *all, port_round *round, const board *sizes)
{
    EACH_LINK (link, round)
        if (link->receives)
            link->arrival = ports_take_room(all, link->port, board_bytes(sizes, link->group));
}

/* Copies the round's arrivals to the board `to` or, if that is NULL, to the call's output. */
static void collect(const ports *all, const port_round *round, const board *sizes, const board *to)
{
    const node *here = all->here;
    EACH_LINK (link, round) {
        if (!link->receives)
            continue;
        board arrived = board_at(sizes, link->group, link->arrival);
        node_await(here, link->port, round->arrived);
        if (to)
            plan_copy(here->plan, board_part(to, link->group), link->arrival);
        else
            board_drain(here->plan, &arrived, &here->call->output_blocks);
    }
}

void gather_by_ports(node *here)
{
    board held = board_of(here, &here->call->output_blocks);
    ports all = ports_open(here, board_bytes(&held, own_node(here)));
    const board *to = all.up.port == NOBODY ? NULL : &held;
    if (to)
        held = board_at(&held, all.below,
                        ports_take_room(&all, all.hub, board_bytes(&held, all.below)));
    gather_in_node(here, to);
    for (port_round *round = all.rounds; round < all.rounds + all.count; round++) {
        take_rooms_for_blocks(&all, round, &held);
        ports_trade(&all, round);
        if (here->me == all.hub)
            collect(&all, round, &held, to);
    }
    if (to)
        ports_send_up(&all, held.room);
}

/* The hub's board collects the blocks of its own group of the last round. All members copy those
 * from the hub, and the other groups' blocks straight from the ports. */
void allgather_by_ports(node *here)
{
    board held = board_of(here, &here->call->output_blocks);
    ports all = ports_open(here, board_bytes(&held, own_node(here)));
    port_round *last = all.rounds + all.count - 1;
    held =
        board_at(&held, last->own, ports_take_room(&all, all.hub, board_bytes(&held, last->own)));
    gather_in_node(here, &held);
    for (port_round *round = all.rounds; round <= last; round++) {
        take_rooms_for_blocks(&all, round, &held);
        EACH_LINK (link, round)
            link->sent = board_part(&held, round->own);
        ports_publish(&all, round);
        ports_trade(&all, round);
        if (here->me == all.hub && round < last)
            collect(&all, round, &held, &held);
    }
    node_await(here, all.hub, last->published);
    board_drain(here->plan, &held, &here->call->output_blocks);
    collect(&all, last, &held, NULL);
}

/* A *parcel* is all that one node sends to another: a row for each receiver, with a block from each
 * sender. */
static span in_parcel(span parcel, size_t bytes, int senders, int sender, int receiver)
{
    return span_part(parcel, ((size_t)receiver * (size_t)senders + (size_t)sender) * bytes, bytes);
}

static span pack_parcel(const node *here, const board *posted, int to_node, int stage)
{
    size_t bytes = here->call->input_blocks.size;
    int receivers = part_size(here->levels.parts, to_node);
    span parcel = plan_scratch(here->plan, (size_t)here->size * (size_t)receivers * bytes);
    for (int shift = 0; shift < here->size; shift++) {
        int sender = node_after(here, shift);
        board theirs = board_at(posted, posted->range, node_slot(here, sender));
        node_await(here, sender, stage);
        for (int receiver = 0; receiver < receivers; receiver++)
            plan_copy(here->plan, in_parcel(parcel, bytes, here->size, sender, receiver),
                      board_block(&theirs, to_node, receiver));
    }
    return parcel;
}

void alltoall_by_ports(node *here)
{
    const call *call = here->call;
    const partition *nodes = here->levels.parts;
    size_t bytes = call->input_blocks.size;
    board posted = board_of(here, &call->input_blocks);
    posted.room = node_slot(here, here->me);
    ports all = ports_open(here, board_bytes(&posted, posted.range));
    board_fill(here->plan, &posted, &call->input_blocks);
    int stage = node_publish(here);
    EACH_LINK (link, all.rounds) {
        link->arrival = ports_take_room(&all, link->port,
                                        (size_t)here->size * board_bytes(&posted, link->group));
        if (link->port == here->me)
            link->sent = pack_parcel(here, &posted, link->group.first, stage);
    }
    ports_trade(&all, all.rounds);
    for (int shift = 0; shift < here->size; shift++) {
        int sender = node_after(here, shift);
        board theirs = board_at(&posted, posted.range, node_slot(here, sender));
        node_await(here, sender, stage);
        plan_copy(here->plan, block(&call->output_blocks, here->ranks[sender]),
                  board_block(&theirs, here->index, here->me));
    }
    EACH_LINK (link, all.rounds) {
        int senders = part_size(nodes, link->group.first);
        node_await(here, link->port, all.rounds->arrived);
        for (int sender = 0; sender < senders; sender++)
            plan_copy(here->plan,
                      block(&call->output_blocks, part_members(nodes, link->group.first)[sender]),
                      in_parcel(link->arrival, bytes, senders, sender, here->me));
    }
}
