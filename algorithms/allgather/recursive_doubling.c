/* Doubling allgather: what a rank holds doubles in each round. Least data and fewest rounds; off a
 * power of two it is Bruck's form, which costs a local copy. It suits short and medium blocks. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/patterns/spread.h"

static void build(builder *plan, const call *call)
{
    group all = call->group;
    for (segments each = segments_of(plan, call, segment_for(call, all.size));
         segments_next(&each);) {
        copy_own_block(plan, &each.call);
        allgather_by_doubling(plan, all, radix_of(&call->configuration, all.size),
                              &each.call.output_blocks, NOBODY);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    return doubling_cost(work->ranks, radix_of(how, work->ranks), (double)work->bytes);
}

const algorithm allgather_recursive_doubling = {
    .name = "recursive_doubling", .takes_radix = true, .build = build, .cost = cost_of};
