#include "algorithms/neighbor/messages.h"

static bool fits_bundle(span data)
{
    return data.bytes <= MOST_PADDED_BYTES;
}

/* Returns the size of the bundle for a peer's edges, or 0 if they need none. An empty edge counts
 * as short: without its stamp, a long block could be taken for another edge's. */
static size_t bundle_bytes(const edge_exchange *exchange, int direction, const edge *first)
{
    if (first->repeats == 1 || first->reach == TO_SELF ||
        (first->reach == OFF_NODE && exchange->combined) ||
        edge_route_of(exchange, direction, first).has_head)
        return 0;
    size_t bytes = (size_t)first->repeats * STAMP_BYTES;
    bool has_short = false, has_data = false;
    for (const edge *one = first; one < first + first->repeats; one++) {
        span data = edge_data(exchange->call, direction, one->block);
        has_data |= data.bytes > 0;
        has_short |= fits_bundle(data);
        bytes += fits_bundle(data) ? data.bytes : 0;
    }
    return has_short && has_data ? bytes : 0;
}

static void convert_bundle(const edge_exchange *exchange, int direction, const edge *first,
                           span bundle)
{
    builder *plan = exchange->plan;
    for (const edge *one = first; one < first + first->repeats; one++)
        (direction == OUTGOING ? plan_stamp_edge : plan_check_edge)(
            plan, span_part(bundle, (size_t)one->turn * STAMP_BYTES, STAMP_BYTES), one->peer,
            one->block, edge_data(exchange->call, direction, one->block).bytes);
    size_t offset = (size_t)first->repeats * STAMP_BYTES;
    for (const edge *one = first; one < first + first->repeats; one++) {
        span data = edge_data(exchange->call, direction, one->block);
        if (!fits_bundle(data))
            continue;
        span room = span_part(bundle, offset, data.bytes);
        plan_copy(plan, direction == OUTGOING ? room : data, direction == OUTGOING ? data : room);
        offset += data.bytes;
    }
}

/* Starts the messages to or from one peer, and returns their bundle. */
static span start_with_peer(const edge_exchange *exchange, int direction, const edge *first)
{
    builder *plan = exchange->plan;
    void (*start)(builder *, span, int) = direction == OUTGOING ? plan_send : plan_receive;
    span bundle = plan_scratch(plan, bundle_bytes(exchange, direction, first));
    if (bundle.bytes && direction == OUTGOING) {
        plan_zero(plan, bundle);
        convert_bundle(exchange, direction, first, bundle);
    }
    start(plan, bundle, first->peer);
    for (const edge *one = first; one < first + first->repeats; one++) {
        edge_route route = edge_route_of(exchange, direction, one);
        if (route.way == EDGE_BY_MESSAGE && !(bundle.bytes && fits_bundle(route.data)))
            start(plan, route.data, one->peer);
    }
    return bundle;
}

const span *edge_messages_start(const edge_exchange *exchange)
{
    edge_list in = exchange->call->graph->edges[INCOMING],
              out = exchange->call->graph->edges[OUTGOING];
    span *bundles = builder_array(exchange->plan, (size_t)(in.end - in.first), sizeof *bundles);
    for (const edge *one = in.first; one < in.end; one += one->repeats)
        bundles[one - in.first] = start_with_peer(exchange, INCOMING, one);
    for (const edge *one = out.first; one < out.end; one += one->repeats)
        start_with_peer(exchange, OUTGOING, one);
    return bundles;
}

void edge_messages_finish(const edge_exchange *exchange, const span *bundles)
{
    edge_list in = exchange->call->graph->edges[INCOMING];
    plan_wait(exchange->plan);
    for (const edge *one = in.first; one < in.end; one += one->repeats)
        if (bundles[one - in.first].bytes)
            convert_bundle(exchange, INCOMING, one, bundles[one - in.first]);
}
