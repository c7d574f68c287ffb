#include "algorithms/node/routes.h"

#include "algorithms/patterns/direct.h"

/* More pieces than this would make the plan too long. */
enum { MOST_PIECES = 512 };

route route_of(const direct_exchange *exchange, size_t bytes)
{
    if (bytes <= exchange->done)
        return NO_ROUTE;
    if (bytes <= exchange->buffer_bytes)
        return BY_BUFFER;
    if (exchange->in_pieces && bytes <= exchange->buffer_bytes * MOST_PIECES)
        return IN_PIECES;
    return exchange->here.call->work.resources.single_copy ? BY_SINGLE_COPY : BY_MESSAGE;
}

static size_t note_buffer_bytes(const direct_exchange *exchange)
{
    return round_down(NOTE_BYTES / (size_t)exchange->buffers, sizeof(void *));
}

size_t room_beside_stamp(const direct_exchange *exchange)
{
    return larger(note_buffer_bytes(exchange), exchange->stamp_room) - STAMP_BYTES;
}

static span in_buffer(const direct_exchange *exchange, space where, int owner, int other,
                      size_t skip, size_t bytes)
{
    size_t index = (size_t)(exchange->buffers == 1 ? 0 : other - (other > owner));
    bool is_root = exchange->here.ranks[owner] == exchange->here.call->root;
    size_t stride = where == SPACE_NOTE  ? note_buffer_bytes(exchange)
                    : !exchange->gathers ? exchange->stamp_room + exchange->buffer_bytes
                    : is_root            ? exchange->stamp_room + sizeof(void *)
                                         : 0;
    return (span){
        {where, node_local_index(&exchange->here, owner), (ptrdiff_t)(index * stride + skip)},
        bytes};
}

span buffer_of(const direct_exchange *exchange, int owner, int other, size_t bytes)
{
    size_t stamp = exchange->stamped ? STAMP_BYTES : 0;
    if (stamp + bytes <= note_buffer_bytes(exchange))
        return in_buffer(exchange, SPACE_NOTE, owner, other, stamp, bytes);
    /* A block that fits in its stamp's cache line saves the reader a miss. */
    return in_buffer(exchange, SPACE_SLOT, owner, other,
                     stamp + bytes <= exchange->stamp_room ? stamp : exchange->stamp_room, bytes);
}

span stamp_of_buffer(const direct_exchange *exchange, int owner, int other)
{
    return in_buffer(exchange, exchange->stamp_room ? SPACE_SLOT : SPACE_NOTE, owner, other, 0,
                     STAMP_BYTES);
}

void await_post(const direct_exchange *exchange, const pair *two)
{
    plan_await(exchange->here.plan, two->local, POSTED);
    if (exchange->stamped)
        plan_check(exchange->here.plan, stamp_of_buffer(exchange, two->other, exchange->here.me),
                   two->rank, two->sent.bytes, two->received.bytes);
}

/* Returns how much of every long block the root copies, so that all ranks finish together. It takes
 * less if it also has its own block to copy. */
static size_t root_share(const workload *work, int members, size_t bytes)
{
    /* Crowded ranks would only wait for the root to get a core, so they copy everything
     * themselves. */
    if (work->resources.layout->crowded)
        return 0;
    return round_down(bytes / (size_t)members / 5 * (work->collective == BCAST ? 5 : 3),
                      CACHE_LINE);
}

/* Returns how many bytes, at the end of a block, its sender copies. The receiver copies the
 * rest. */
static size_t pushed_bytes(const direct_exchange *exchange, size_t bytes)
{
    const workload *work = &exchange->here.call->work;
    if (!collective_has_root(work->collective))
        return 0;
    size_t share = root_share(work, exchange->here.size, bytes);
    return exchange->gathers ? bytes - share : share;
}

pair pair_at(const direct_exchange *exchange, int shift)
{
    const node *here = &exchange->here;
    int other = node_peer(here, shift), rank = here->ranks[other];
    pair two = {other,
                node_local_index(here, other),
                rank,
                block_for(here->call, rank),
                block_from(here->call, rank),
                0,
                0,
                0,
                0};
    if (route_of(exchange, two.sent.bytes) == BY_SINGLE_COPY) {
        two.pushed = pushed_bytes(exchange, two.sent.bytes);
        two.fetched = two.sent.bytes - two.pushed;
    }
    if (route_of(exchange, two.received.bytes) == BY_SINGLE_COPY) {
        two.delivered = pushed_bytes(exchange, two.received.bytes);
        two.pulled = two.received.bytes - two.delivered;
    }
    return two;
}
