#include "algorithms/neighbor/exchange.h"

#include "algorithms/neighbor/messages.h"
#include "algorithms/neighbor/shared_memory.h"

enum { USUAL_EDGES = 6 };

static void copy_self_edges(builder *plan, const call *call)
{
    edge_list out = call->graph->edges[OUTGOING], in = call->graph->edges[INCOMING];
    for (const edge *from = out.first, *to = in.first;
         from < out.end && to < in.end && from->reach == TO_SELF && to->reach == TO_SELF;
         from++, to++) {
        span room = edge_data(call, INCOMING, to->block);
        plan_copy(plan, room, span_head(edge_data(call, OUTGOING, from->block), room.bytes));
    }
}

void exchange_along_edges(const edge_exchange *exchange)
{
    plan_repeat(exchange->plan, 1, 0);
    if (exchange->shares_memory)
        edges_post(exchange);
    const span *bundles = edge_messages_start(exchange);
    copy_self_edges(exchange->plan, exchange->call);
    if (exchange->shares_memory)
        edges_take(exchange);
    edge_messages_finish(exchange, bundles);
    plan_end_repeat(exchange->plan);
}

cost cost_along_edges(const workload *work, bool shares_memory)
{
    const partition *nodes = &work->resources.layout->nodes;
    int messages = fewer(USUAL_EDGES, work->ranks - 1);
    if (shares_memory && work->resources.slot_limit && nodes->largest > 1)
        messages = nodes->count == 1 ? 0 : (messages + 1) / 2;
    return (cost){messages > 0, (double)messages * (double)work->bytes, messages};
}
