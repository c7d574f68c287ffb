/* Träff's circulant reduce-scatter: a rank counts the blocks from its own, and in each round gives
 * away the far half of those it still has. Least data and fewest rounds, for any number of ranks.
 */
#include "algorithms/catalogue.h"
#include "algorithms/patterns/phases.h"
#include "algorithms/patterns/spread.h"
#include "algorithms/segments.h"

void reduce_scatter_by_circulant(builder *plan, group all, const blocks *window)
{
    span spare = plan_scratch(plan, blocks_range(window, 0, all.size / 2).bytes);
    for (int held = all.size, kept; held > 1; held = kept) {
        kept = (held + 1) / 2;
        span mine = blocks_range(window, 0, held - kept), theirs = span_head(spare, mine.bytes);
        plan_exchange(plan, blocks_range(window, kept, held - kept), member(all, all.me + kept),
                      theirs, member(all, all.me - kept));
        plan_reduce(plan, mine, theirs, mine);
    }
}

static void build(builder *plan, const call *call)
{
    group all = call->group;
    for (segments each = segments_of(plan, call, segment_for(call, all.size));
         segments_next(&each);) {
        blocks window = blocks_scratch(plan, &each.call.input_blocks, all.me, all.size);
        window_fill(plan, &window, &each.call.input_blocks, all.me);
        reduce_scatter_by_circulant(plan, all, &window);
        plan_copy(plan, each.call.output, block(&window, 0));
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    (void)how;
    return doubling_cost(work->ranks, 2, (double)work->bytes);
}

const algorithm reduce_scatter_circulant = {
    .name = "circulant", .needs_commutative = true, .build = build, .cost = cost_of};
