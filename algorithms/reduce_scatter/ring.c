/* Ring reduce-scatter: each block travels one lap, picking up every rank's part, and ends at its
 * owner. It moves the least data possible with no extra copy, so it suits long blocks. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/exchange.h"
#include "algorithms/patterns/phases.h"
#include "algorithms/patterns/spread.h"

void reduce_scatter_by_ring(builder *plan, group all, const blocks *input, span output)
{
    size_t longest = blocks_longest(input);
    span spares[2] = {plan_scratch(plan, longest), plan_scratch(plan, all.size > 2 ? longest : 0)};
    span travelling = block(input, wrap(all, all.me - 1));
    for (int behind = 2; behind <= all.size; behind++) {
        span mine = block(input, wrap(all, all.me - behind)),
             spare = span_head(spares[behind % 2], mine.bytes);
        span sum = behind == all.size ? output : spare, theirs = landing(sum, mine, spare);
        plan_exchange(plan, travelling, member(all, all.me + 1), theirs, member(all, all.me - 1));
        plan_reduce(plan, sum, theirs, mine);
        travelling = sum;
    }
}

static void build(builder *plan, const call *call)
{
    for (segments each = segments_of(plan, call, segment_for(call, 2)); segments_next(&each);)
        reduce_scatter_by_ring(plan, call->group, &each.call.input_blocks, each.call.output);
}

const algorithm reduce_scatter_ring = {.name = "ring",
                                       .needs_commutative = true,
                                       .has_own_order = true,
                                       .build = build,
                                       .cost = lap_cost};
