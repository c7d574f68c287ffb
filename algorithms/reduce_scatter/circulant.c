/* Träff's circulant reduce-scatter: a rank counts the blocks from its own. In each round it keeps
 * the nearest half of those it still has, or 1/k of them with radix k, and sends the rest on. It
 * moves the least data in the fewest rounds, for any number of ranks. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/phases.h"
#include "algorithms/patterns/spread.h"

/* In a round, each range of `kept` blocks but the first goes to the rank that owns its first block.
 * Returns where in `spare` to receive the range from the rank that is `first` places before this
 * one. */
static span landing_of(span spare, const blocks *window, int held, int kept, int first)
{
    size_t whole = blocks_range(window, 0, kept).bytes;
    return span_part(spare, (size_t)(first / kept - 1) * whole,
                     blocks_range(window, 0, fewer(kept, held - first)).bytes);
}

static span spare_for(builder *plan, int size, int radix, const blocks *window)
{
    size_t most = 0;
    for (int held = size, kept; held > 1; held = kept) {
        kept = (held + radix - 1) / radix;
        span last =
            landing_of((span){.bytes = SIZE_MAX}, window, held, kept, (held - 1) / kept * kept);
        most = larger(most, (size_t)last.at.offset + last.bytes);
    }
    return plan_scratch(plan, most);
}

void reduce_scatter_by_circulant(builder *plan, group all, int radix, const blocks *window)
{
    span spare = spare_for(plan, all.size, radix, window);
    for (int held = all.size, kept; held > 1; held = kept) {
        kept = (held + radix - 1) / radix;
        for (int first = kept; first < held; first += kept) {
            plan_send(plan, blocks_range(window, first, fewer(kept, held - first)),
                      member(all, all.me + first));
            plan_receive(plan, landing_of(spare, window, held, kept, first),
                         member(all, all.me - first));
        }
        plan_wait(plan);
        for (int first = kept; first < held; first += kept) {
            span mine = blocks_range(window, 0, fewer(kept, held - first));
            plan_reduce(plan, mine, landing_of(spare, window, held, kept, first), mine);
        }
    }
}

static void build(builder *plan, const call *call)
{
    group all = call->group;
    for (segments each = segments_of(plan, call, segment_for(call, all.size));
         segments_next(&each);) {
        blocks window = blocks_scratch(plan, &each.call.input_blocks, all.me, all.size);
        window_fill(plan, &window, &each.call.input_blocks, all.me);
        reduce_scatter_by_circulant(plan, all, radix_of(&call->configuration, all.size), &window);
        plan_copy(plan, each.call.output, block(&window, 0));
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    return doubling_cost(work->ranks, radix_of(how, work->ranks), (double)work->bytes);
}

const algorithm reduce_scatter_circulant = {.name = "circulant",
                                            .needs_commutative = true,
                                            .has_own_order = true,
                                            .takes_radix = true,
                                            .build = build,
                                            .cost = cost_of};
