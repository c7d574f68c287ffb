/* Circulant allreduce: Träff's reduce-scatter, then the same steps backwards. It moves as little as
 * the ring in as few rounds as Rabenseifner's, for any number of ranks, for two more local copies.
 */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/phases.h"
#include "algorithms/patterns/spread.h"

static void build(builder *plan, const call *call)
{
    group all = call->group;
    int radix = radix_of(&call->configuration, all.size);
    for (segments each = segments_of(plan, call, segment_for(call, 1)); segments_next(&each);) {
        blocks input = blocks_even(each.call.input, all.size, call->work.element);
        blocks output = blocks_at(&input, each.call.output.at);
        blocks window = blocks_window(plan, &output, all.me, all.size);
        window_fill(plan, &window, &input, all.me);
        reduce_scatter_by_circulant(plan, all, radix, &window);
        allgather_by_circulant(plan, all, radix, &window);
        window_drain(plan, &window, &output, all.me);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    cost half =
        doubling_cost(work->ranks, radix_of(how, work->ranks), (double)work->bytes / work->ranks);
    return cost_sum(half, half);
}

const algorithm allreduce_circulant = {.name = "circulant",
                                       .needs_commutative = true,
                                       .has_own_order = true,
                                       .takes_radix = true,
                                       .build = build,
                                       .cost = cost_of};
