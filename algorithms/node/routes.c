#include "algorithms/node/routes.h"

#include "algorithms/patterns/direct.h"

/* More would make the plan long. */
enum { MOST_PIECES = 512 };

route route_of(const handover *over, size_t bytes)
{
    if (bytes <= over->done)
        return NO_ROUTE;
    if (bytes <= over->lane_bytes)
        return BY_LANE;
    if (over->in_pieces && bytes <= over->lane_bytes * MOST_PIECES)
        return IN_PIECES;
    return over->here.call->work.venue.single_copy ? BY_SINGLE_COPY : BY_MESSAGE;
}

static size_t note_lane_bytes(const handover *over)
{
    return round_down(NOTE_BYTES / (size_t)over->lanes, sizeof(void *));
}

static span in_lane(const handover *over, space where, int owner, int other, size_t skip,
                    size_t bytes)
{
    size_t index = (size_t)(over->lanes == 1 ? 0 : other - (other > owner));
    bool is_root = over->here.ranks[owner] == over->here.call->root;
    size_t stride = where == SPACE_NOTE ? note_lane_bytes(over)
                    : !over->gathers    ? over->stamp_room + over->lane_bytes
                    : is_root           ? over->stamp_room + sizeof(void *)
                                        : 0;
    return (span){{where, node_local_index(&over->here, owner), (ptrdiff_t)(index * stride + skip)},
                  bytes};
}

span lane_of(const handover *over, int owner, int other, size_t bytes)
{
    size_t stamp = over->stamped ? STAMP_BYTES : 0;
    return stamp + bytes <= note_lane_bytes(over)
               ? in_lane(over, SPACE_NOTE, owner, other, stamp, bytes)
               : in_lane(over, SPACE_SLOT, owner, other, over->stamp_room, bytes);
}

span stamp_of_lane(const handover *over, int owner, int other)
{
    return in_lane(over, over->stamp_room ? SPACE_SLOT : SPACE_NOTE, owner, other, 0, STAMP_BYTES);
}

void await_offer(const handover *over, const pair *two)
{
    plan_await(over->here.plan, two->local, OFFERED);
    if (over->stamped)
        plan_check(over->here.plan, stamp_of_lane(over, two->other, over->here.me), two->rank,
                   two->sent.bytes, two->received.bytes);
}

/* The end of a block that its sender copies. A root takes a share of every block, so that all
 * finish together: a smaller one where it has its own block to copy too. */
static size_t pushed_bytes(const handover *over, size_t bytes)
{
    collective kind = over->here.call->work.collective;
    if (!collective_has_root(kind))
        return 0;
    /* Crowded ranks would only wait for the root to get round to its shares. */
    size_t share =
        over->here.call->work.venue.layout->crowded
            ? 0
            : round_down(bytes / (size_t)over->here.size / 5 * (kind == BCAST ? 5 : 3), CACHE_LINE);
    return collective_gathers(kind) ? bytes - share : share;
}

pair pair_at(const handover *over, int distance)
{
    const node *here = &over->here;
    int other = (here->me + distance) % here->size, rank = here->ranks[other];
    pair two = {other,
                node_local_index(here, other),
                rank,
                block_for(here->call, rank),
                block_from(here->call, rank),
                0,
                0,
                0,
                0};
    if (route_of(over, two.sent.bytes) == BY_SINGLE_COPY) {
        two.pushed = pushed_bytes(over, two.sent.bytes);
        two.fetched = two.sent.bytes - two.pushed;
    }
    if (route_of(over, two.received.bytes) == BY_SINGLE_COPY) {
        two.delivered = pushed_bytes(over, two.received.bytes);
        two.pulled = two.received.bytes - two.delivered;
    }
    return two;
}
