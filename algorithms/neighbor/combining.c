/* Combining: all short blocks from one node to another travel in one message, between a leader on
 * each. Every such edge has a *record* in it: a stamp, and its block padded to the segment. Longer
 * blocks, and those inside a node, follow as in two_level. It suits many short edges on a network
 * whose messages are expensive. A rank waits for ranks that are not its neighbours, so only a
 * setting or a rule chooses it. */
#include "algorithms/catalogue.h"
#include "algorithms/neighbor/exchange.h"

enum { USUAL_PADDING = 256 };
enum { WRITTEN = 1, DELIVERED };

/* A record has the same offset in every slot that it passes through. The offset follows from its
 * crossing's index in the node's list. */
typedef struct records {
    builder *plan;
    const call *call;
    const layout *team;
    const crossing *first, *end;
    size_t padding;
    int node, me; /* this rank's node, and its local index there */
} records;

/* Returns the size to which blocks are padded, which is the same on all ranks. It is a power of
 * two, as the bounds are, or 0 if the records do not fit in a slot. */
static size_t padding_for(const call *call)
{
    size_t wanted = call->configuration.segment ? call->configuration.segment : USUAL_PADDING;
    size_t padding =
        power_of_two_from(smaller(larger(wanted, LEAST_PADDED_BYTES), MOST_PADDED_BYTES));
    while (padding >= LEAST_PADDED_BYTES &&
           (STAMP_BYTES + padding) * call->graph->most_crossings > call->work.resources.slot_limit)
        padding /= 2;
    return call->graph->crossings && padding >= LEAST_PADDED_BYTES ? padding : 0;
}

/* Returns the rank of `node` that deals with `other_node`. The other nodes are assigned to a node's
 * ranks round-robin. */
static int leader_rank(const records *all, int node, int other_node)
{
    const partition *nodes = &all->team->nodes;
    return part_members(nodes, node)[other_node % part_size(nodes, node)];
}

static int leader_of(const records *all, const crossing *one)
{
    return all->team->local_index[leader_rank(all, all->node, one->other_node)];
}

/* Returns the local index of the crossing's end on this node. */
static int owner_of(const records *all, const crossing *one)
{
    return all->team->local_index[one->direction == OUTGOING ? one->source : one->destination];
}

static span in_slot(const records *all, int owner, const crossing *first, const crossing *end)
{
    size_t each = STAMP_BYTES + all->padding;
    return (span){{SPACE_SLOT, owner, (first - all->first) * (ptrdiff_t)each},
                  (size_t)(end - first) * each};
}

static const crossing *end_of_message(const records *all, const crossing *first)
{
    const crossing *end = first;
    while (end < all->end && end->direction == first->direction &&
           end->other_node == first->other_node)
        end++;
    return end;
}

static void write_records(const records *all)
{
    bool has_written = false;
    for (const crossing *one = all->first; one < all->end; one++) {
        if (one->direction != OUTGOING || owner_of(all, one) != all->me)
            continue;
        span record = in_slot(all, all->me, one, one + 1),
             data = edge_data(all->call, OUTGOING, one->block);
        plan_reserve(all->plan, record);
        plan_stamp_edge(all->plan, record, one->destination, one->block, data.bytes);
        if (data.bytes <= all->padding)
            plan_copy(all->plan, span_part(record, STAMP_BYTES, data.bytes), data);
        plan_add_reader(all->plan, leader_of(all, one));
        has_written = true;
    }
    if (has_written)
        plan_signal(all->plan, WRITTEN);
}

static void send_records(const records *all, const crossing *first, const crossing *end, int rank)
{
    int awaited = all->me;
    for (const crossing *one = first; one < end; one++) {
        int owner = owner_of(all, one);
        if (owner != awaited && owner != all->me)
            plan_await(all->plan, awaited = owner, WRITTEN);
        plan_copy(all->plan, in_slot(all, all->me, one, one + 1),
                  in_slot(all, owner, one, one + 1));
    }
    plan_send(all->plan, in_slot(all, all->me, first, end), rank);
}

/* Starts the messages in one direction for which this rank is the leader. Returns whether there are
 * any. */
static bool lead(const records *all, int direction)
{
    bool leads = false;
    for (const crossing *first = all->first, *end; first < all->end; first = end) {
        end = end_of_message(all, first);
        if (first->direction != direction || leader_of(all, first) != all->me)
            continue;
        leads = true;
        int partner = leader_rank(all, first->other_node, all->node);
        if (direction == OUTGOING) {
            send_records(all, first, end, partner);
            continue;
        }
        plan_receive(all->plan, in_slot(all, all->me, first, end), partner);
        for (const crossing *one = first; one < end; one++)
            plan_add_reader(all->plan, owner_of(all, one));
    }
    return leads;
}

static void read_records(const records *all)
{
    int awaited = all->me;
    for (const crossing *one = all->first; one < all->end; one++) {
        if (one->direction != INCOMING || owner_of(all, one) != all->me)
            continue;
        int leader = leader_of(all, one);
        if (leader != awaited && leader != all->me)
            plan_await(all->plan, awaited = leader, DELIVERED);
        span record = in_slot(all, leader, one, one + 1),
             data = edge_data(all->call, INCOMING, one->block);
        plan_check_edge(all->plan, record, one->source, one->block, data.bytes);
        if (data.bytes <= all->padding)
            plan_copy(all->plan, data, span_part(record, STAMP_BYTES, data.bytes));
    }
}

static void trade_records(builder *plan, const call *call, size_t padding)
{
    const layout *team = call->work.resources.layout;
    const graph *edges = call->graph;
    records all = {plan,
                   call,
                   team,
                   edges->crossings,
                   edges->crossings + edges->crossing_count,
                   padding,
                   team->nodes.part_of[call->group.me],
                   team->local_index[call->group.me]};
    plan_repeat(plan, 1, 0);
    plan_frame(plan, all.me);
    write_records(&all);
    bool receives = lead(&all, INCOMING);
    lead(&all, OUTGOING);
    plan_wait(plan);
    if (receives)
        plan_signal(plan, DELIVERED);
    read_records(&all);
    plan_end_repeat(plan);
}

static void build(builder *plan, const call *call)
{
    size_t padding = padding_for(call);
    if (padding)
        trade_records(plan, call, padding);
    struct call rest = *call;
    /* For this algorithm, "segment" is the size to which short blocks are padded. */
    rest.configuration.segment = 0;
    exchange_along_edges(&(edge_exchange){plan, &rest, node_shares_memory(call), padding});
}

/* The cost assumes that some blocks are too long to be combined, since no rank can know that none
 * is. */
static cost cost_of(const workload *work, const configuration *how)
{
    (void)how;
    return cost_sum(cost_along_edges(work, true), (cost){1, 0, 1});
}

const algorithm neighbor_combining = {.name = "combining",
                                      .takes_hidden_sizes = true,
                                      .writes_slots = true,
                                      .needs_crossings = true,
                                      .build = build,
                                      .cost = cost_of};
