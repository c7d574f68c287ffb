/* Linear reduce-scatter: an alltoall, after which each rank adds up what it got, in rank order.
 * It moves the least data in one round of many messages, so it suits small teams. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/patterns/phases.h"

void reduce_scatter_directly(builder *plan, const call *call, const blocks *input, span output)
{
    group all = call->group;
    sums *parts = builder_array(plan, (size_t)all.size, sizeof *parts);
    parts[all.me] = own_sums(call, block(input, all.me));
    /* One block lands in the output if that is free, which keeps the cache warm. */
    span unused = same_place(output.at, parts[all.me].data.at) ? NO_SPAN : output;
    for (int rounds = direct_turns(all.size, DIRECT_WINDOW), first = 1; first <= rounds; first++) {
        for (int distance = first; distance < all.size; distance += rounds) {
            int to = wrap(all, all.me + distance), from = wrap(all, all.me - distance);
            span room = unused.bytes ? unused : plan_scratch(plan, output.bytes);
            unused = NO_SPAN;
            sums_send(plan, own_sums(call, block(input, to)), member(all, to));
            parts[from] = sums_receive(plan, sums_of_members(&call->tree, from, from + 1, room),
                                       member(all, from));
        }
        plan_wait(plan);
    }
    sums_merged(plan, output, parts, all.size);
}

static void build(builder *plan, const call *call)
{
    for (segments each = segments_of(plan, call, segment_for(call, call->group.size - 1));
         segments_next(&each);)
        reduce_scatter_directly(plan, call, &each.call.input_blocks, each.call.output);
}

static cost cost_of(const workload *work, const configuration *how)
{
    return any_linear.cost(work, how);
}

const algorithm reduce_scatter_linear = {.name = "linear", .build = build, .cost = cost_of};
