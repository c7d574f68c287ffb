#include "algorithms/neighbor/routes.h"

enum { HEAD_BYTES = STAMP_BYTES + EDGE_HEAD_BYTES };
/* With shorter pieces, or more of them, the ranks would wait for each other too often.
 * LEAST_PACKED_PIECE applies where a single copy is a poor alternative: to blocks with holes, and
 * to one block for all edges, which is written only once. */
#define LEAST_PIECE (32 * KIB)
#define LEAST_PACKED_PIECE (2 * KIB)
enum { MOST_PIECES = 512 };

bool node_shares_memory(const call *call)
{
    const partition *nodes = &call->work.resources.layout->nodes;
    return call->work.resources.slot_limit && part_size(nodes, nodes->part_of[call->group.me]) > 1;
}

/* An edge's position in each row of its sender's buffers. If all edges have the same block, they
 * share one column. */
typedef struct column {
    int owner;
    size_t index, count;
} column;

static span in_row(column mine, space where, size_t row_offset, size_t each)
{
    return (span){{where, mine.owner, (ptrdiff_t)(row_offset + mine.index * each)}, each};
}

/* Whether all but short blocks go by a single copy. An alltoallw's blocks mostly have holes, which
 * rule that out. */
static bool copies_once(const edge_exchange *exchange)
{
    const workload *work = &exchange->call->work;
    method asked = exchange->call->configuration.method;
    bool is_usual = work->resources.sharing == MOST_BUFFERS_SHARED &&
                    work->collective != NEIGHBOR_ALLTOALLW && !work->resources.layout->crowded;
    return work->resources.single_copy && (asked ? asked == METHOD_DIRECT : is_usual);
}

static size_t longest_buffer(const edge_exchange *exchange)
{
    size_t segment = exchange->call->configuration.segment;
    /* A crowded sender gets buffers twice as long, since any other route makes it wait until its
     * receiver gets a core. */
    size_t usual = LONG_EDGE_BYTES << exchange->call->work.resources.layout->crowded;
    return segment                 ? round_up(segment, 2 * (size_t)CACHE_LINE)
           : copies_once(exchange) ? MEDIUM_EDGE_BYTES
                                   : usual;
}

/* Returns the edge's buffer in the first row that holds the block, or else in the last row, which
 * gets the room that is left. */
static span buffer_for(const edge_exchange *exchange, column mine, size_t offset, size_t bytes)
{
    static const size_t rows[] = {SHORT_EDGE_BYTES, MEDIUM_EDGE_BYTES};
    size_t room = (exchange->call->work.resources.slot_limit - offset) / mine.count;
    for (const size_t *each = rows; each < rows + LENGTH(rows) && 2 * *each <= room; each++) {
        if (bytes <= *each)
            return in_row(mine, SPACE_SLOT, offset, *each);
        offset += *each * mine.count;
        room -= *each;
    }
    return in_row(mine, SPACE_SLOT, offset,
                  smaller(longest_buffer(exchange), round_down(room, 2 * (size_t)CACHE_LINE)));
}

static edge_way way_through(const edge_exchange *exchange, span buffer, size_t bytes)
{
    const workload *work = &exchange->call->work;
    bool avoids_single_copy = work->collective == NEIGHBOR_ALLTOALLW ||
                              collective_sends_one_block(work->collective) ||
                              !work->resources.single_copy;
    size_t piece = buffer.bytes / 2, least = avoids_single_copy ? LEAST_PACKED_PIECE : LEAST_PIECE;
    if (bytes <= buffer.bytes)
        return EDGE_BY_BUFFER;
    /* Crowded ranks would need a context switch for each piece. */
    if (copies_once(exchange) || (work->resources.layout->crowded && !avoids_single_copy))
        return EDGE_BY_SINGLE_COPY;
    if (piece >= smaller(least, longest_buffer(exchange) / 2) && bytes <= piece * MOST_PIECES)
        return EDGE_IN_PIECES;
    return work->resources.single_copy ? EDGE_BY_SINGLE_COPY : EDGE_BY_MESSAGE;
}

static void route_on_node(const edge_exchange *exchange, int direction, const edge *one,
                          edge_route *route)
{
    const workload *work = &exchange->call->work;
    const int *local_index = work->resources.layout->local_index;
    bool shared = collective_sends_one_block(work->collective);
    route->local = local_index[one->peer];
    column mine = {direction == OUTGOING ? local_index[exchange->call->group.me] : route->local,
                   shared ? 0 : (size_t)one->place, shared ? 1 : (size_t)one->places};
    bool in_note = mine.count * HEAD_BYTES <= NOTE_BYTES;
    size_t heads = in_note ? 0 : mine.count * CACHE_LINE;
    if (!(route->has_head = heads <= work->resources.slot_limit))
        return;
    span head =
        in_note ? in_row(mine, SPACE_NOTE, 0, HEAD_BYTES) : in_row(mine, SPACE_SLOT, 0, CACHE_LINE);
    span beside_stamp = span_part(head, STAMP_BYTES, EDGE_HEAD_BYTES);
    route->stamp = span_head(head, STAMP_BYTES);
    if (!route->data.bytes)
        return;
    route->buffer = route->data.bytes <= EDGE_HEAD_BYTES
                        ? beside_stamp
                        : buffer_for(exchange, mine, heads, route->data.bytes);
    route->way = way_through(exchange, route->buffer, route->data.bytes);
    if (route->way == EDGE_BY_SINGLE_COPY)
        route->buffer = span_head(beside_stamp, sizeof(void *));
}

edge_route edge_route_of(const edge_exchange *exchange, int direction, const edge *one)
{
    edge_route route = {.data = edge_data(exchange->call, direction, one->block)};
    if (one->reach != TO_SELF &&
        route.data.bytes > (one->reach == OFF_NODE ? exchange->combined : 0))
        route.way = EDGE_BY_MESSAGE;
    if (one->reach == ON_NODE && exchange->shares_memory && one->places)
        route_on_node(exchange, direction, one, &route);
    return route;
}
