/* The ports method for reductions. A port sends partial sums, so the order is that of call/sums.h
 * however the nodes are cut into groups. */
#include "algorithms/node/combine.h"
#include "algorithms/ports/board.h"
#include "algorithms/ports/holding.h"
#include "algorithms/ports/ports.h"
#include "algorithms/scan/prefix.h"

typedef struct adder {
    ports ports;
    node *here;
    const sum_tree *tree;
    size_t bytes; /* the length of one partial sum */
    holding held; /* what the hub has so far */
    span room;    /* where `held` lies in the hub's slot */
} adder;

static adder adder_open(node *here, size_t reserved, size_t bytes)
{
    return (adder){ports_open(here, reserved), here, holding_tree(here), bytes};
}

/* Makes the hub's holding stand for these nodes, in newly allocated room in its slot. */
static void hold(adder *self, node_range nodes)
{
    self->held = holding_of(self->here, self->tree, nodes, self->bytes);
    self->room = holding_place(
        &self->held, ports_take_room(&self->ports, self->ports.hub, holding_bytes(&self->held)));
}

/* Awaits the first `members` members, and appends the same range of each one's slot to `parts`. */
static void add_members(const adder *self, holding *parts, int members, span stretch, int stage)
{
    const node *here = self->here;
    for (int i = 0; i < members; i++) {
        stretch.at.owner = node_local_index(here, i);
        node_await(here, i, stage);
        holding_add(here->plan, parts,
                    (sums){self->tree, here->ranks[i], here->ranks[i] + 1, stretch});
    }
}

/* Sums the same range of all members' slots. */
static void sum_slots(const adder *self, span stretch, int stage, const holding *result)
{
    node *here = self->here;
    holding parts = {0};
    if (self->tree->starts) {
        add_members(self, &parts, here->size, stretch, stage);
        holding_merge(here->plan, result, &parts);
    } else {
        node_add_slots(here, NO_SPAN, stretch, stage, node_total(here, result->parts->data));
    }
}

/* Sums the inputs of the node's ranks into the hub's holding. */
static void sum_node(adder *self)
{
    node *here = self->here;
    span input = here->call->input, posted = span_head(node_slot(here, here->me), input.bytes);
    hold(self, (node_range){here->index, here->index + 1});
    if (!ports_sum_scattered_ranks(&here->call->work, here->levels.parts)) {
        node_tree(here);
        node_reduce(here, input,
                    sums_of_members(&here->order, 0, here->size, self->held.parts->data));
        return;
    }
    int stage = node_next_stage(here);
    plan_copy(here->plan, posted, input);
    if (here->me == self->ports.hub)
        sum_slots(self, posted, stage, &self->held);
    else
        node_signal_to(here, self->ports.hub, stage);
}

/* Has the ports send what the hub holds. Returns the partial sums that they receive. */
static holding trade_sums(adder *self, port_round *round)
{
    holding arrivals = {0};
    EACH_LINK (link, round) {
        link->sent = self->room;
        if (!link->receives)
            continue;
        holding theirs = holding_of(self->here, self->tree, link->group, self->bytes);
        link->arrival = holding_place(
            &theirs, ports_take_room(&self->ports, link->port, holding_bytes(&theirs)));
        holding_add_all(self->here->plan, &arrivals, &theirs);
    }
    if (self->here->call->work.collective != REDUCE)
        ports_publish(&self->ports, round);
    ports_trade(&self->ports, round);
    return arrivals;
}

static void merge_on_hub(adder *self, const port_round *round, holding arrivals)
{
    holding_add_all(self->here->plan, &arrivals, &self->held);
    hold(self, round->all);
    if (self->here->me == self->ports.hub) {
        ports_await_arrivals(&self->ports, round);
        holding_merge(self->here->plan, &self->held, &arrivals);
    }
}

static void merge_into_output(const adder *self, const port_round *round, holding arrivals)
{
    builder *plan = self->here->plan;
    holding_add_all(plan, &arrivals, &self->held);
    holding_sort(&arrivals);
    ports_await_arrivals(&self->ports, round);
    sums_merged(plan, self->here->call->output, arrivals.parts, arrivals.count);
}

/* Opens the ports, and sums the node's vectors. The start of each slot is reserved for what
 * node_reduce and node_bcast write there. */
static adder sum_node_of_vectors(node *here)
{
    size_t bytes = here->call->input.bytes;
    adder self = adder_open(here,
                            most_posted_sums(here->call->work.resources.layout, here->levels.parts,
                                             here->levels.order) *
                                bytes,
                            bytes);
    sum_node(&self);
    return self;
}

void allreduce_by_ports(node *here)
{
    adder self = sum_node_of_vectors(here);
    port_round *last = self.ports.rounds + self.ports.count - 1;
    for (port_round *round = self.ports.rounds; round < last; round++)
        merge_on_hub(&self, round, trade_sums(&self, round));
    holding arrivals = trade_sums(&self, last);
    bool all_add = ports_are_few(&self.ports);
    if (all_add)
        node_await(here, self.ports.hub, last->published);
    if (all_add || here->me == self.ports.hub)
        merge_into_output(&self, last, arrivals);
    if (!all_add)
        node_bcast(here, here->call->output, here->call->output);
}

void reduce_by_ports(node *here)
{
    adder self = sum_node_of_vectors(here);
    bool has_root = self.ports.up.port == NOBODY;
    for (port_round *round = self.ports.rounds; round < self.ports.rounds + self.ports.count;
         round++) {
        holding arrivals = trade_sums(&self, round);
        if (!has_root || round < self.ports.rounds + self.ports.count - 1)
            merge_on_hub(&self, round, arrivals);
        else if (here->me == self.ports.hub)
            merge_into_output(&self, round, arrivals);
    }
    if (!has_root)
        ports_send_up(&self.ports, self.room);
}

/* Each port sums its node's inputs for the blocks of one other node. */
void reduce_scatter_by_ports(node *here)
{
    const call *call = here->call;
    node_range own = {here->index, here->index + 1};
    board posted = board_of(here, &call->input_blocks);
    posted.room = node_slot(here, here->me);
    adder self = adder_open(here, board_bytes(&posted, posted.range), board_bytes(&posted, own));
    span mine = board_block(&posted, here->index, here->me);
    size_t offset = (size_t)(mine.at.offset - board_part(&posted, own).at.offset);
    port_round *round = self.ports.rounds;
    board_fill(here->plan, &posted, &call->input_blocks);
    int stage = node_publish(here);

    holding arrivals = {0};
    EACH_LINK (link, round) {
        holding theirs = holding_of(here, self.tree, link->group, self.bytes);
        link->arrival = holding_place(
            &theirs, ports_take_room(&self.ports, link->port, holding_bytes(&theirs)));
        holding_add_all(here->plan, &arrivals, &theirs);
        if (link->port != here->me || !board_bytes(&posted, link->group))
            continue;
        holding sent = holding_of(here, self.tree, own, board_bytes(&posted, link->group));
        link->sent = holding_place(&sent, plan_scratch(here->plan, holding_bytes(&sent)));
        sum_slots(&self, board_part(&posted, link->group), stage, &sent);
    }
    ports_trade(&self.ports, round);
    if (!mine.bytes)
        return;
    for (int i = 0; i < arrivals.count; i++)
        arrivals.parts[i] = sums_part(arrivals.parts[i], offset, mine.bytes);
    self.held = holding_of(here, self.tree, own, mine.bytes);
    holding_place(&self.held, plan_scratch(here->plan, holding_bytes(&self.held)));
    sum_slots(&self, mine, stage, &self.held);
    merge_into_output(&self, round, arrivals);
}

/* If no later node needs the sum of all of a round's groups, restricts the round's links to sending
 * forwards. Returns whether it did. */
static bool narrow_to_forwards(port_round *round, int nodes)
{
    EACH_LINK (link, round) {
        bool is_later = link->group.first >= round->own.end;
        link->sends &= round->all.end < nodes || is_later;
        link->receives &= round->all.end < nodes || !is_later;
    }
    return round->all.end == nodes;
}

/* Each rank adds up what has arrived from earlier nodes, and the inputs before its own. The last
 * member reads all of those anyway, so it is the hub. */
void scan_by_ports(node *here)
{
    const call *call = here->call;
    span posted = span_head(node_slot(here, here->me), call->input.bytes);
    adder self = adder_open(here, posted.bytes, posted.bytes);
    self.ports.hub = here->size - 1;
    plan_copy(here->plan, posted, call->input);
    int stage = node_publish(here), nodes = here->levels.parts->count;
    hold(&self, (node_range){here->index, here->index + 1});
    if (here->me == self.ports.hub && here->index < nodes - 1)
        sum_slots(&self, posted, stage, &self.held);

    holding before = {0};
    for (port_round *round = self.ports.rounds; round < self.ports.rounds + self.ports.count;
         round++) {
        bool is_forwards = narrow_to_forwards(round, nodes);
        holding arrivals = trade_sums(&self, round);
        for (int i = 0; i < arrivals.count; i++)
            if (arrivals.parts[i].first < here->ranks[0])
                holding_add(here->plan, &before, arrivals.parts[i]);
        if (!is_forwards)
            merge_on_hub(&self, round, arrivals);
    }
    for (port_round *round = self.ports.rounds; round < self.ports.rounds + self.ports.count;
         round++)
        EACH_LINK (link, round)
            if (link->receives && link->group.first < here->index)
                node_await(here, link->port, round->arrived);
    int inclusive = call->work.collective == SCAN;
    add_members(&self, &before, here->me + inclusive, posted, stage);
    if (!before.count)
        return;
    sum_tree prefix = tree_of_prefix(here->plan, call->group.me, call->group.me + inclusive);
    prefix.is_free = self.tree->is_free;
    holding_sort(&before);
    for (int i = 0; i < before.count; i++)
        before.parts[i].tree = &prefix;
    sums_merged(here->plan, call->output, before.parts, before.count);
}
