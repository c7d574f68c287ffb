#include "algorithms/neighbor/shared_memory.h"

/* The first piece is ready at POSTED. Each further piece has a stage of its own after PULLED. */
enum { POSTED = 1, PULLED };

static int stage_of_piece(int number)
{
    return number ? PULLED + number : POSTED;
}

/* Returns a piece of the edge's block. It is empty past the block's end, and for a block that does
 * not go in pieces. */
static span piece_of(const edge_route *route, int number)
{
    size_t bytes = route->buffer.bytes / 2;
    return route->way == EDGE_IN_PIECES ? span_part(route->data, (size_t)number * bytes, bytes)
                                        : NO_SPAN;
}

static span room_of_piece(const edge_route *route, int number)
{
    return span_part(route->buffer, (size_t)(number % 2) * (route->buffer.bytes / 2),
                     piece_of(route, number).bytes);
}

static bool is_posted(const edge_route *route)
{
    return route->has_head && route->way != EDGE_IS_IDLE;
}

/* If all edges share a buffer, only the first edge writes it. */
static bool writes_buffer(const edge_exchange *exchange, const edge *one)
{
    return one->place == 0 || !collective_sends_one_block(exchange->call->work.collective);
}

void edges_post(const edge_exchange *exchange)
{
    builder *plan = exchange->plan;
    const call *call = exchange->call;
    edge_list out = call->graph->edges[OUTGOING];
    plan_frame(plan, call->work.resources.layout->local_index[call->group.me]);
    span last_stamp = NO_SPAN;
    bool posted = false;
    for (const edge *one = out.first; one < out.end; one++) {
        edge_route route = edge_route_of(exchange, OUTGOING, one);
        if (!route.has_head)
            continue;
        plan_add_reader(plan, route.local);
        last_stamp = route.stamp;
        if (!is_posted(&route) || !writes_buffer(exchange, one))
            continue;
        posted = true;
        plan_stamp_edge(plan, route.stamp, one->peer, one->block, route.data.bytes);
        if (route.way == EDGE_BY_BUFFER)
            plan_copy(plan, route.buffer, route.data);
        else if (route.way == EDGE_BY_SINGLE_COPY)
            plan_expose(plan, route.buffer, route.data);
        plan_copy(plan, room_of_piece(&route, 0), piece_of(&route, 0));
    }
    if (!posted)
        return;
    /* A peer whose counts differ may look for a stamp that was never written. Reserve all stamps,
     * so that the peer reads valid memory. */
    plan_reserve(plan, last_stamp);
    plan_signal(plan, POSTED);
    for (const edge *one = out.first; one < out.end; one++) {
        edge_route route = edge_route_of(exchange, OUTGOING, one);
        if (route.way == EDGE_BY_SINGLE_COPY)
            plan_grant_pull(plan, route.data, route.local, NO_SPAN);
    }
}

static void take_posts(const edge_exchange *exchange)
{
    builder *plan = exchange->plan;
    edge_list in = exchange->call->graph->edges[INCOMING];
    int awaited = NOBODY;
    bool pulled = false;
    for (const edge *one = in.first; one < in.end; one++) {
        edge_route route = edge_route_of(exchange, INCOMING, one);
        if (!is_posted(&route))
            continue;
        if (awaited != route.local)
            plan_await(plan, awaited = route.local, POSTED);
        plan_check_edge(plan, route.stamp, one->peer, one->block, route.data.bytes);
        if (route.way == EDGE_BY_BUFFER)
            plan_copy(plan, route.data, span_head(route.buffer, route.data.bytes));
        else if (route.way == EDGE_BY_SINGLE_COPY)
            plan_pull(plan, route.data, route.local, route.buffer, 0, false);
        plan_copy(plan, piece_of(&route, 0), room_of_piece(&route, 0));
        if (route.way == EDGE_BY_SINGLE_COPY || route.way == EDGE_IN_PIECES)
            plan_add_reader(plan, route.local);
        pulled |= route.way == EDGE_BY_SINGLE_COPY;
    }
    if (pulled)
        plan_signal(plan, PULLED);
}

/* Awaits `stage` of each peer whose edge has a piece with this number. */
static void await_peers(const edge_exchange *exchange, int direction, int number, int stage)
{
    edge_list list = exchange->call->graph->edges[direction];
    int awaited = NOBODY;
    for (const edge *one = list.first; one < list.end; one++) {
        edge_route route = edge_route_of(exchange, direction, one);
        if (piece_of(&route, number).bytes && awaited != route.local)
            plan_await(exchange->plan, awaited = route.local, stage);
    }
}

static void copy_pieces(const edge_exchange *exchange, int direction, int number)
{
    edge_list list = exchange->call->graph->edges[direction];
    for (const edge *one = list.first; one < list.end; one++) {
        edge_route route = edge_route_of(exchange, direction, one);
        if (direction == INCOMING)
            plan_copy(exchange->plan, piece_of(&route, number), room_of_piece(&route, number));
        else if (writes_buffer(exchange, one))
            plan_copy(exchange->plan, room_of_piece(&route, number), piece_of(&route, number));
    }
}

static int most_pieces(const edge_exchange *exchange)
{
    size_t most = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        edge_list list = exchange->call->graph->edges[direction];
        for (const edge *one = list.first; one < list.end; one++) {
            edge_route route = edge_route_of(exchange, direction, one);
            if (route.way == EDGE_IN_PIECES)
                most = larger(most, divide_up(route.data.bytes, route.buffer.bytes / 2));
        }
    }
    return (int)most;
}

/* A piece's signal also says that its rank has read the pieces before, which frees their room. */
static void trade_pieces(const edge_exchange *exchange)
{
    for (int number = 1, count = most_pieces(exchange); number < count; number++) {
        if (number > 1)
            await_peers(exchange, OUTGOING, number, stage_of_piece(number - 1));
        copy_pieces(exchange, OUTGOING, number);
        plan_signal(exchange->plan, stage_of_piece(number));
        await_peers(exchange, INCOMING, number, stage_of_piece(number));
        copy_pieces(exchange, INCOMING, number);
    }
}

void edges_take(const edge_exchange *exchange)
{
    take_posts(exchange);
    trade_pieces(exchange);
    edge_list out = exchange->call->graph->edges[OUTGOING];
    for (const edge *one = out.first; one < out.end; one++) {
        edge_route route = edge_route_of(exchange, OUTGOING, one);
        if (route.way == EDGE_BY_SINGLE_COPY)
            plan_await(exchange->plan, route.local, PULLED);
    }
}
