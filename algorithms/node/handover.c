#include "algorithms/node/handover.h"

#include "algorithms/patterns/direct.h"

/* Beyond this, a system call costs less than a second copy. */
#define USUAL_LANE (64 * KIB)
/* Where all send and receive at once, two copies through the caches beat one by the kernel. Shorter
 * pieces would wait too often, and more would make the plan long. */
#define LEAST_PIECE (32 * KIB)
enum { MOST_PIECES = 512 };

/* The first piece comes with the offer. Then come a stage for the single copies at each distance,
 * and one for each further piece. */
enum { OFFERED = 1 };

typedef enum route { NO_ROUTE, BY_LANE, IN_PIECES, BY_SINGLE_COPY, BY_MESSAGE } route;

typedef struct handover {
    node here;
    size_t done, lane_bytes;
    int lanes;
    bool in_pieces; /* a block that is too long for a lane passes through it piece by piece */
    bool one_block; /* a sender has the same block for everybody, so one lane will do */
    bool gathers;   /* only the root has several lanes to fill, and with addresses alone */
} handover;

static int stage_of_copy(int distance)
{
    return OFFERED + distance;
}

static int stage_of_piece(const handover *over, int number)
{
    return number ? stage_of_copy(over->here.size) + number : OFFERED;
}

static route route_of(const handover *over, size_t bytes)
{
    if (bytes <= over->done)
        return NO_ROUTE;
    if (bytes <= over->lane_bytes)
        return BY_LANE;
    if (over->in_pieces && bytes <= over->lane_bytes * MOST_PIECES)
        return IN_PIECES;
    return over->here.call->work.venue.single_copy ? BY_SINGLE_COPY : BY_MESSAGE;
}

/* The room in the owner's note, or else its slot, for what it has to tell another member. */
static span lane(const handover *over, int owner, int other, size_t bytes)
{
    size_t index = (size_t)(over->lanes == 1 ? 0 : other - (other > owner));
    size_t in_note = round_down(NOTE_BYTES / (size_t)over->lanes, sizeof(void *));
    place at = {bytes <= in_note ? SPACE_NOTE : SPACE_SLOT, node_local_index(&over->here, owner),
                0};
    size_t stride = !over->gathers                                     ? over->lane_bytes
                    : over->here.ranks[owner] == over->here.call->root ? sizeof(void *)
                                                                       : 0;
    at.offset = (ptrdiff_t)(index * (bytes <= in_note ? in_note : stride));
    return (span){at, bytes};
}

static span address(const handover *over, int owner, int other)
{
    return lane(over, owner, other, sizeof(void *));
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

typedef struct pair {
    int other, local, rank;
    span sent, received;
    size_t pushed, pulled;     /* what I copy of each */
    size_t fetched, delivered; /* what the other copies of each */
} pair;

static pair pair_at(const handover *over, int distance)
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

/* Of a block that goes in pieces; empty past its end. */
static span piece_of(const handover *over, span whole, int number)
{
    return route_of(over, whole.bytes) == IN_PIECES
               ? span_part(whole, (size_t)number * over->lane_bytes, over->lane_bytes)
               : NO_SPAN;
}

/* A pair's two lanes change direction with each piece, so that a rank writes where it has just
 * read. */
static span lane_of_piece(const handover *over, int sender, int receiver, int number, size_t bytes)
{
    return span_head(number % 2 ? lane(over, receiver, sender, over->lane_bytes)
                                : lane(over, sender, receiver, over->lane_bytes),
                     bytes);
}

/* Returns whether any pair that I am in has such a piece. */
static bool write_pieces(const handover *over, int number)
{
    bool any = false;
    for (int distance = 1; distance < over->here.size; distance++) {
        pair two = pair_at(over, distance);
        span sent = piece_of(over, two.sent, number);
        plan_copy(over->here.plan,
                  lane_of_piece(over, over->here.me, two.other, number, sent.bytes), sent);
        any |= sent.bytes || piece_of(over, two.received, number).bytes;
    }
    return any;
}

/* A signal also says that its rank has read the pieces before, which frees a lane. */
static void read_pieces(const handover *over, int number)
{
    for (int distance = 1; distance < over->here.size; distance++) {
        pair two = pair_at(over, distance);
        span received = piece_of(over, two.received, number);
        if (received.bytes || (number > 0 && piece_of(over, two.sent, number + 1).bytes))
            plan_await(over->here.plan, two.local, stage_of_piece(over, number));
        plan_copy(over->here.plan, received,
                  lane_of_piece(over, two.other, over->here.me, number, received.bytes));
    }
}

static void trade_pieces(const handover *over)
{
    read_pieces(over, 0);
    for (int number = 1; write_pieces(over, number); number++) {
        plan_signal(over->here.plan, stage_of_piece(over, number));
        read_pieces(over, number);
    }
}

static void offer(const handover *over)
{
    const node *here = &over->here;
    bool offered = write_pieces(over, 0);
    for (int distance = 1; distance < here->size && !(offered && over->one_block); distance++) {
        pair two = pair_at(over, distance);
        bool by_lane = route_of(over, two.sent.bytes) == BY_LANE;
        if (by_lane)
            plan_copy(here->plan, lane(over, here->me, two.other, two.sent.bytes), two.sent);
        else if (two.fetched || two.delivered)
            plan_expose(here->plan, address(over, here->me, two.other),
                        two.fetched ? two.sent : two.received);
        offered |= by_lane || two.fetched || two.delivered;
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
        if (by_lane || two.pulled || two.pushed)
            plan_await(here->plan, two.local, OFFERED);
        if (by_lane)
            plan_copy(here->plan, two.received,
                      lane(over, two.other, here->me, two.received.bytes));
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

    plan_repeat(plan, 1, 0);
    over.here =
        node_open(plan, call, split,
                  larger(over.lane_bytes * full_lanes, (size_t)more(over.lanes, 2) * CACHE_LINE));
    offer(&over);
    start_messages(&over);
    copy_own_block(plan, call);
    take(&over);
    trade_pieces(&over);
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
