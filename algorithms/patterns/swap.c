#include "algorithms/patterns/swap.h"

/* The shorter blocks are copied aside, up to MOST_COPIED in all. Blocks up to LEAST_LIMIT are
 * always copied, since they are not worth a round of their own. */
#define MOST_COPIED (8 * MIB)
#define LEAST_LIMIT (16 * KIB)

static void swap_segments(builder *plan, span first, size_t passes, int peer)
{
    if (!first.bytes || !passes)
        return;
    plan_repeat(plan, passes, first.bytes);
    span copy = plan_scratch(plan, first.bytes);
    plan_copy(plan, copy, first);
    plan_exchange(plan, copy, peer, first, peer);
    plan_end_repeat(plan);
}

bool swap_long_blocks(builder *plan, call *in_place)
{
    group all = in_place->group;
    const blocks *both = &in_place->output_blocks;
    size_t limit = larger(MOST_COPIED / (size_t)all.size, LEAST_LIMIT),
           segment = smaller(limit, 256 * KIB);
    if (blocks_longest(both) <= limit)
        return true;
    extent *rest = builder_array(plan, (size_t)all.size, sizeof *rest);
    /* In each round, two ranks are a pair if their sum, modulo the size, is the round's number. */
    for (int round = 0; round < all.size; round++) {
        int peer = wrap(all, round - all.me);
        span whole = block(both, peer);
        if (peer == all.me)
            continue;
        if (whole.bytes <= limit) {
            rest[peer] = (extent){whole.at.offset, whole.bytes};
            continue;
        }
        swap_segments(plan, span_head(whole, segment), whole.bytes / segment, member(all, peer));
        swap_segments(plan, span_part(whole, round_down(whole.bytes, segment), segment), 1,
                      member(all, peer));
    }
    in_place->output_blocks = blocks_of_extents(plan, both->base, rest, all.size);
    return collective_is_irregular(in_place->work.collective);
}
