/* Two-level scan: each run of ranks on a node scans in shared memory, its total takes part in an
 * exscan between the runs, and each rank adds what came before its run. */
#include "algorithms/node/combine.h"
#include "algorithms/registry.h"
#include "algorithms/scan/prefix.h"

static span vector_of(const node *here, int index)
{
    return span_head(node_slot(here, index), here->call->input.bytes);
}

/* One hop: every rank adds up the earlier ranks' inputs itself. */
static void flat(node *here)
{
    const call *call = here->call;
    int stage = node_next_stage(here);
    if (here->me < here->size - 1) {
        plan_copy(here->plan, vector_of(here, here->me), call->input);
        plan_signal(here->plan, stage);
    }
    span sum = call->work.collective == SCAN ? call->input : NO_SPAN;
    for (int i = here->me - 1; i >= 0; i--) {
        node_await(here, i, stage);
        if (sum.bytes)
            plan_reduce(here->plan, call->output, vector_of(here, i), sum);
        sum = sum.bytes ? call->output : vector_of(here, i);
    }
    plan_copy(here->plan, call->output, sum);
}

/* A pipeline with the least work: through the slots, and from one run to the next by a message. */
static void by_relay(node *here)
{
    const call *call = here->call;
    int stage = node_next_stage(here), rank = call->group.me;
    span prefix = NO_SPAN, sum = vector_of(here, here->me);
    if (here->me > 0) {
        prefix = vector_of(here, here->me - 1);
        node_await(here, here->me - 1, stage);
    } else if (rank > 0) {
        prefix = plan_scratch(here->plan, sum.bytes);
        plan_receive(here->plan, prefix, rank - 1);
        plan_wait(here->plan);
    }
    if (rank == call->group.size - 1) {
        finish_scan(here->plan, call, prefix);
        return;
    }
    if (rank > 0)
        plan_reduce(here->plan, sum, prefix, call->input);
    else
        plan_copy(here->plan, sum, call->input);
    if (here->me < here->size - 1)
        plan_signal(here->plan, stage);
    else
        plan_send(here->plan, sum, rank + 1);
    if (call->work.collective == SCAN && rank > 0)
        plan_copy(here->plan, call->output, sum);
    else
        finish_scan(here->plan, call, prefix);
}

/* The leaders turn the slots into running sums. What came before the run lies in the second half
 * of the first leader's slot. */
static void by_leaders(node *here)
{
    const call *call = here->call;
    span earlier = span_part(node_slot(here, here->first_leader), call->input.bytes,
                             here->index > 0 ? SIZE_MAX : 0);
    plan_copy(here->plan, vector_of(here, here->me), call->input);
    node_tell_leaders(here);
    if (here->leader != NOBODY) {
        blocks slices = blocks_even(call->input, here->levels.leaders, call->work.element),
               before = blocks_at(&slices, earlier.at);
        span sum = node_slice(here, &slices, here->leader, 0);
        for (int i = 1; i < here->size; i++) {
            span next = node_slice(here, &slices, here->leader, i);
            plan_reduce(here->plan, next, sum, next);
            sum = next;
        }
        struct call between = node_network_call(here, EXSCAN);
        between.input = sum;
        between.output = block(&before, here->leader);
        node_run_network(here, &between);
    }
    node_hear_leaders(here);
    int last = call->work.collective == SCAN ? here->me : here->me - 1;
    span local = last >= 0 ? vector_of(here, last) : NO_SPAN;
    if (earlier.bytes && local.bytes)
        plan_reduce(here->plan, call->output, earlier, local);
    else
        plan_copy(here->plan, call->output, earlier.bytes ? earlier : local);
}

static void build(builder *plan, const call *call)
{
    method chosen = levels_of(&call->work, &call->configuration).method;
    node_build_segments(plan, call,
                        chosen == METHOD_FLAT    ? flat
                        : chosen == METHOD_RELAY ? by_relay
                                                 : by_leaders);
}

const algorithm scan_two_level = {.name = "two_level",
                                  .takes_radix = true,
                                  .methods = METHOD_BIT(FLAT) | METHOD_BIT(LEADER) |
                                             METHOD_BIT(SLICES) | METHOD_BIT(RELAY),
                                  .build = build,
                                  .cost = levels_cost};
