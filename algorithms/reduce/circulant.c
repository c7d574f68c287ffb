/* Circulant reduce: Träff's reduce-scatter leaves each rank a reduced block, and a tree gathers
 * them. It moves as little as Rabenseifner's, for any number of ranks and with a radix in fewer
 * rounds, for one more local copy. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/phases.h"
#include "algorithms/patterns/spread.h"
#include "algorithms/patterns/tree.h"

static void build(builder *plan, const call *call)
{
    group all = call->group;
    for (segments each = segments_of(plan, call, segment_for(call, 2)); segments_next(&each);) {
        blocks input = blocks_even(each.call.input, all.size, call->work.element);
        blocks output = blocks_at(&input, all.me == call->root ? each.call.output.at : NO_SPAN.at);
        blocks window = blocks_scratch(plan, &input, all.me, all.size);
        window_fill(plan, &window, &input, all.me);
        reduce_scatter_by_circulant(plan, all, radix_of(&call->configuration, all.size), &window);
        gather_by_tree(plan, call, block(&window, 0), &output);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    double part = (double)work->bytes / work->ranks;
    return cost_sum(doubling_cost(work->ranks, radix_of(how, work->ranks), part),
                    tree_cost_of_blocks(work->ranks, how, part));
}

const algorithm reduce_circulant = {.name = "circulant",
                                    .needs_commutative = true,
                                    .has_own_order = true,
                                    .takes_radix = true,
                                    .build = build,
                                    .cost = cost_of};
