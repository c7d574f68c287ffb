#include "algorithms/node/handover.h"

#include "algorithms/node/pieces.h"
#include "algorithms/patterns/direct.h"

/* Beyond this, a system call costs less than a second copy. */
#define USUAL_LANE (64 * KIB)
/* Where all send and receive at once, two copies through the caches beat one by the kernel. Shorter
 * pieces would wait too often. */
#define LEAST_PIECE (32 * KIB)

static span address(const handover *over, int owner, int other)
{
    return lane_of(over, owner, other, sizeof(void *));
}

static void offer(const handover *over)
{
    const node *here = &over->here;
    bool offered = pieces_offer(over);
    for (int distance = 1; distance < here->size && !(offered && over->one_block); distance++) {
        pair two = pair_at(over, distance);
        bool by_lane = route_of(over, two.sent.bytes) == BY_LANE;
        if (by_lane)
            plan_copy(here->plan, lane_of(over, here->me, two.other, two.sent.bytes), two.sent);
        else if (two.fetched || two.delivered)
            plan_expose(here->plan, address(over, here->me, two.other),
                        two.fetched ? two.sent : two.received);
        bool stamps = over->stamped && (two.sent.bytes > over->done || two.delivered);
        if (stamps)
            plan_stamp(here->plan, stamp_of_lane(over, here->me, two.other), two.sent.bytes,
                       two.received.bytes);
        offered |= by_lane || two.fetched || two.delivered || stamps;
    }
    if (offered)
        plan_signal(here->plan, OFFERED);
}

static void take(const handover *over)
{
    const node *here = &over->here;
    for (int distance = 1; distance < here->size; distance++) {
        pair two = pair_at(over, distance);
        bool by_lane = route_of(over, two.received.bytes) == BY_LANE;
        if (by_lane || two.pulled || two.pushed ||
            (over->stamped && two.received.bytes > over->done))
            await_offer(over, &two);
        if (by_lane)
            plan_copy(here->plan, two.received,
                      lane_of(over, two.other, here->me, two.received.bytes));
        span theirs = address(over, two.other, here->me);
        plan_pull(here->plan, span_head(two.received, two.pulled), two.local, theirs, 0);
        plan_push(here->plan, span_part(two.sent, two.fetched, two.pushed), two.local, theirs,
                  two.fetched);
        if (two.pulled || two.pushed)
            plan_signal(here->plan, stage_of_copy(distance));
    }
}

static void await_takers(const handover *over)
{
    for (int distance = 1; distance < over->here.size; distance++) {
        pair two = pair_at(over, distance);
        if (two.fetched || two.delivered)
            plan_await(over->here.plan, two.local, stage_of_copy(over->here.size - distance));
    }
}

static bool by_message(const handover *over, int rank, size_t bytes)
{
    bool local = over->here.levels.parts->part_of[rank] == over->here.index;
    return local ? route_of(over, bytes) == BY_MESSAGE : bytes > over->done;
}

static void start_messages(const handover *over)
{
    const call *call = over->here.call;
    group all = call->group;
    int turns = direct_turns(all.size, DIRECT_WINDOW);
    for (int first = 1; first <= turns; first++) {
        if (first > 1)
            plan_wait(over->here.plan);
        for (int distance = first; distance < all.size; distance += turns) {
            int to = wrap(all, all.me + distance), from = wrap(all, all.me - distance);
            if (by_message(over, to, block_for(call, to).bytes))
                plan_send(over->here.plan, block_for(call, to), to);
            if (by_message(over, from, block_from(call, from).bytes))
                plan_receive(over->here.plan, block_from(call, from), from);
        }
    }
}

void hand_over_directly(draft *plan, const call *call, size_t done)
{
    collective kind = call->work.collective;
    const layout *team = call->work.venue.layout;
    levels split = {.method = METHOD_DIRECT, .parts = &team->nodes, .carriers = 1};
    handover over = {.done = done,
                     .gathers = collective_gathers(kind),
                     .one_block = kind == BCAST || kind == ALLGATHER || kind == ALLGATHERV};
    over.lanes = over.one_block ? 1 : more(1, team->nodes.largest - 1);
    size_t wanted = call->recipe.segment ? call->recipe.segment : USUAL_LANE;
    size_t full_lanes = over.gathers ? 1 : (size_t)over.lanes;
    if (!collective_is_ragged(kind))
        wanted = smaller(wanted, round_up(call->work.bytes, CACHE_LINE));
    over.lane_bytes =
        larger(CACHE_LINE,
               round_down(smaller(wanted, call->work.venue.slot_limit / full_lanes), CACHE_LINE));
    over.in_pieces = collective_is_alltoall(kind) && call->recipe.method != METHOD_DIRECT &&
                     over.lane_bytes >= smaller(wanted, LEAST_PIECE);
    size_t slot_bytes =
        larger(over.lane_bytes * full_lanes, (size_t)more(over.lanes, 2) * CACHE_LINE);
    /* Where short blocks went ahead padded, so did the stamps of all. */
    over.stamped = collective_hides_sizes(kind) && done == 0;
    if (over.stamped && over.lanes > NOTE_BYTES / STAMP_BYTES) {
        over.stamp_room = over.lane_bytes > KIB && !over.gathers ? CACHE_LINE : STAMP_BYTES;
        over.lane_bytes -= over.stamp_room;
    }

    plan_repeat(plan, 1, 0);
    over.here = node_open(plan, call, split, slot_bytes);
    offer(&over);
    start_messages(&over);
    copy_own_block(plan, call);
    take(&over);
    pieces_trade(&over);
    await_takers(&over);
    plan_end_repeat(plan);
}

void hand_over_or_build_segments(draft *plan, const call *call, void (*build)(node *here))
{
    if (levels_hand_over(&call->work, &call->recipe))
        hand_over_directly(plan, call, 0);
    else
        node_build_segments(plan, call, build);
}
