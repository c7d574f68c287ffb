/* Circulant allgather: the circulant reduce-scatter run backwards. Least data and fewest rounds for
 * any number of ranks, and no message holds more than half of the blocks. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/phases.h"
#include "algorithms/patterns/spread.h"

static void fill_up_to(builder *plan, group all, int radix, const blocks *window, int wanted)
{
    int held = (wanted + radix - 1) / radix;
    if (held > 1)
        fill_up_to(plan, all, radix, window, held);
    for (int first = held; first < wanted; first += held) {
        int count = fewer(held, wanted - first);
        plan_send(plan, blocks_range(window, 0, count), member(all, all.me - first));
        plan_receive(plan, blocks_range(window, first, count), member(all, all.me + first));
    }
    plan_wait(plan);
}

void allgather_by_circulant(builder *plan, group all, int radix, const blocks *window)
{
    fill_up_to(plan, all, radix, window, all.size);
}

static void build(builder *plan, const call *call)
{
    group all = call->group;
    for (segments each = segments_of(plan, call, segment_for(call, all.size));
         segments_next(&each);) {
        blocks window = blocks_window(plan, &each.call.output_blocks, all.me, all.size);
        plan_copy(plan, block(&window, 0), each.call.input);
        allgather_by_circulant(plan, all, 2, &window);
        window_drain(plan, &window, &each.call.output_blocks, all.me);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    (void)how;
    return doubling_cost(work->ranks, 2, (double)work->bytes);
}

const algorithm allgather_circulant = {.name = "circulant", .build = build, .cost = cost_of};
