/* Ring allgather: each block travels one lap. It needs no scratch and only neighbours talk, but it
 * takes a round for each rank, so it suits long blocks. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/patterns/spread.h"

static void build(builder *plan, const call *call)
{
    for (segments each = segments_of(plan, call, segment_for(call, 1)); segments_next(&each);) {
        copy_own_block(plan, &each.call);
        allgather_by_ring(plan, call->group, &each.call.output_blocks, NOBODY);
    }
}

const algorithm allgather_ring = {.name = "ring", .build = build, .cost = lap_cost};
