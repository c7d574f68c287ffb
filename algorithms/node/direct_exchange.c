#include "algorithms/node/direct_exchange.h"

#include "algorithms/node/pieces.h"
#include "algorithms/patterns/direct.h"

/* Where all ranks send and receive at once, two copies through the caches beat one by the kernel,
 * provided that the pieces are this long. With shorter ones, ranks would wait for each other too
 * often. */
#define LEAST_PIECE (32 * KIB)
#define LEAST_PACKED_PIECE (2 * KIB)

static span address(const direct_exchange *exchange, int owner, int other)
{
    return buffer_of(exchange, owner, other, sizeof(void *));
}

/* In a rooted call, the root copies a share of every long block. If its buffer has holes, a message
 * costs it less than a single copy plus packing. So the other ranks grant it access to their blocks
 * only after they have seen its address. */
static bool is_root(const direct_exchange *exchange, int rank)
{
    const call *call = exchange->here.call;
    return collective_has_root(call->work.collective) && rank == call->root;
}

static void post(const direct_exchange *exchange)
{
    const node *here = &exchange->here;
    bool posted = pieces_post(exchange);
    for (int shift = 1; shift < here->size && !(posted && exchange->one_block); shift++) {
        pair two = pair_at(exchange, shift);
        bool by_buffer = route_of(exchange, two.sent.bytes) == BY_BUFFER;
        if (by_buffer)
            plan_copy(here->plan, buffer_of(exchange, here->me, two.other, two.sent.bytes),
                      two.sent);
        else if (two.fetched || two.delivered)
            plan_expose(here->plan, address(exchange, here->me, two.other),
                        two.fetched ? two.sent : two.received);
        /* The sender's block may be shorter than the receive buffer, and may then come in pieces,
         * whatever route the buffer's length implies. */
        bool may_get_pieces =
            exchange->stamped && exchange->in_pieces && two.received.bytes > exchange->buffer_bytes;
        if (may_get_pieces)
            plan_reserve(here->plan,
                         buffer_of(exchange, here->me, two.other, exchange->buffer_bytes));
        bool stamps = exchange->stamped &&
                      (two.sent.bytes > exchange->done || two.delivered || may_get_pieces);
        if (stamps)
            plan_stamp(here->plan, stamp_of_buffer(exchange, here->me, two.other), two.rank,
                       two.sent.bytes, two.received.bytes);
        posted |= by_buffer || two.fetched || two.delivered || stamps;
    }
    if (posted)
        plan_signal(here->plan, POSTED);
    for (int shift = 1; shift < here->size; shift++) {
        pair two = pair_at(exchange, shift);
        if (!is_root(exchange, two.rank))
            plan_grant_pull(here->plan, span_head(two.sent, two.fetched), two.local, NO_SPAN);
    }
}

/* Without single copies a long block is a message. Its receive may be posted only once the stamp
 * has shown that the block is as long as its room, and has not taken another route. */
static void check_posts_ahead(const direct_exchange *exchange)
{
    for (int shift = 1; shift < exchange->here.size; shift++) {
        pair two = pair_at(exchange, shift);
        if (two.received.bytes)
            await_post(exchange, &two);
    }
}

static void take(const direct_exchange *exchange)
{
    const node *here = &exchange->here;
    for (int shift = 1; shift < here->size; shift++) {
        pair two = pair_at(exchange, shift);
        bool by_buffer = route_of(exchange, two.received.bytes) == BY_BUFFER;
        if (by_buffer || two.pulled || two.pushed ||
            (exchange->stamped && two.received.bytes > exchange->done))
            await_post(exchange, &two);
        if (by_buffer)
            plan_copy(here->plan, two.received,
                      buffer_of(exchange, two.other, here->me, two.received.bytes));
        span theirs = address(exchange, two.other, here->me);
        bool with_root = is_root(exchange, two.rank),
             as_root = is_root(exchange, here->call->group.me);
        if (with_root)
            plan_grant_pull(here->plan, span_head(two.sent, two.fetched), two.local, theirs);
        plan_grant_push(here->plan, span_part(two.received, two.pulled, two.delivered), two.local,
                        with_root ? theirs : NO_SPAN);
        plan_pull(here->plan, span_head(two.received, two.pulled), two.local, theirs, 0, as_root);
        plan_push(here->plan, span_part(two.sent, two.fetched, two.pushed), two.local, theirs,
                  two.fetched, as_root);
        if (two.pulled || two.pushed)
            plan_signal(here->plan, stage_of_copy(shift));
    }
}

static void await_takers(const direct_exchange *exchange)
{
    for (int shift = 1; shift < exchange->here.size; shift++) {
        pair two = pair_at(exchange, shift);
        if (two.fetched || two.delivered)
            plan_await(exchange->here.plan, two.local, stage_of_copy(exchange->here.size - shift));
    }
}

static bool by_message(const direct_exchange *exchange, int rank, size_t bytes)
{
    bool local = exchange->here.levels.parts->part_of[rank] == exchange->here.index;
    return local ? route_of(exchange, bytes) == BY_MESSAGE : bytes > exchange->done;
}

static void start_messages(const direct_exchange *exchange)
{
    const call *call = exchange->here.call;
    group all = call->group;
    int rounds = direct_turns(all.size, DIRECT_WINDOW);
    for (int first = 1; first <= rounds; first++) {
        if (first > 1)
            plan_wait(exchange->here.plan);
        for (int distance = first; distance < all.size; distance += rounds) {
            int to = wrap(all, all.me + distance), from = wrap(all, all.me - distance);
            if (by_message(exchange, to, block_for(call, to).bytes))
                plan_send(exchange->here.plan, block_for(call, to), to);
            if (by_message(exchange, from, block_from(call, from).bytes))
                plan_receive(exchange->here.plan, block_from(call, from), from);
        }
    }
}

/* Works out the pair buffers for a call. The caller still has to set `here`. */
static direct_exchange direct_exchange_of(const workload *work, const configuration *how)
{
    collective kind = work->collective;
    direct_exchange exchange = {.gathers = collective_gathers(kind),
                                .one_block =
                                    kind == BCAST || kind == ALLGATHER || kind == ALLGATHERV};
    exchange.buffers = exchange.one_block ? 1 : more(1, work->resources.layout->nodes.largest - 1);
    size_t wanted = pair_buffer_of(work, how);
    size_t full_buffers = exchange.gathers ? 1 : (size_t)exchange.buffers;
    if (!collective_is_irregular(kind))
        wanted = smaller(wanted, round_up(work->bytes, CACHE_LINE));
    exchange.buffer_bytes =
        larger(CACHE_LINE,
               round_down(smaller(wanted, work->resources.slot_limit / full_buffers), CACHE_LINE));
    /* An alltoallw's blocks mostly have holes, which rule a single copy out. */
    exchange.in_pieces = collective_is_alltoall(kind) && how->method != METHOD_DIRECT &&
                         exchange.buffer_bytes >=
                             smaller(wanted, kind == ALLTOALLW ? LEAST_PACKED_PIECE : LEAST_PIECE);
    return exchange;
}

static void leave_room_for_stamps(direct_exchange *exchange, collective kind, size_t done)
{
    exchange->done = done;
    /* If the short blocks were sent ahead padded, the stamps of all blocks went with them. */
    exchange->stamped = collective_hides_sizes(kind) && done == 0;
    if (exchange->stamped && exchange->buffers > NOTE_BYTES / STAMP_BYTES) {
        exchange->stamp_room =
            exchange->buffer_bytes > KIB && !exchange->gathers ? CACHE_LINE : STAMP_BYTES;
        exchange->buffer_bytes -= exchange->stamp_room;
    }
}

length_limits exchange_limits(const workload *work, const configuration *how, size_t done)
{
    if (work->resources.layout->nodes.largest == 1)
        return (length_limits){{done, LONGEST_BLOCK}};
    direct_exchange exchange = direct_exchange_of(work, how);
    leave_room_for_stamps(&exchange, work->collective, done);
    return (length_limits){
        {done ? done : smaller(room_beside_stamp(&exchange), exchange.buffer_bytes),
         exchange.buffer_bytes}};
}

void exchange_in_node(builder *plan, const call *call, size_t done)
{
    collective kind = call->work.collective;
    levels split = {
        .method = METHOD_DIRECT, .parts = &call->work.resources.layout->nodes, .leaders = 1};
    direct_exchange exchange = direct_exchange_of(&call->work, &call->configuration);
    size_t slot_bytes =
        larger(exchange.buffer_bytes * (exchange.gathers ? 1 : (size_t)exchange.buffers),
               (size_t)more(exchange.buffers, 2) * CACHE_LINE);
    leave_room_for_stamps(&exchange, kind, done);

    plan_repeat(plan, 1, 0);
    exchange.here = node_open(plan, call, split, slot_bytes);
    if (collective_has_root(kind) && call->group.me != call->root)
        plan_add_reader(plan, node_local_index(&exchange.here, exchange.here.first_leader));
    else
        plan_add_all_readers(plan);
    /* A peer whose counts differ may look for a stamp that was never written. Reserve its place, so
     * that the peer reads valid memory. */
    for (int other = exchange.here.size - 1; exchange.stamp_room && other >= 0; other--)
        if (other != exchange.here.me)
            plan_reserve(plan, stamp_of_buffer(&exchange, exchange.here.me, other));
    post(&exchange);
    if (exchange.stamped && !call->work.resources.single_copy)
        check_posts_ahead(&exchange);
    start_messages(&exchange);
    copy_own_block(plan, call);
    take(&exchange);
    pieces_trade(&exchange);
    await_takers(&exchange);
    plan_end_repeat(plan);
}

void exchange_or_build_segments(builder *plan, const call *call, void (*build)(node *here))
{
    if (levels_exchange_directly(&call->work, &call->configuration))
        exchange_in_node(plan, call, 0);
    else
        node_build_segments(plan, call, build);
}

void exchange_or_build_windows(builder *plan, const call *call,
                               void (*on_one_node)(node *here, int first, int end),
                               void (*across_nodes)(node *here))
{
    if (call->work.resources.layout->nodes.count == 1 &&
        !levels_exchange_directly(&call->work, &call->configuration))
        node_build_windows(plan, call, on_one_node);
    else
        exchange_or_build_segments(plan, call, across_nodes);
}
