/* Bruck's alltoall: a block covers the distance to its rank one digit at a time, sharing each hop
 * with all blocks that have the same digit. Few rounds but more data, so it suits short blocks. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"

/* Forwards the blocks whose distance has this digit at this weight. held[d] is the block whose
 * whole way is d ranks long. Sender and receiver both pack in order of d. */
static void hop(builder *plan, group all, span *held, int radix, int weight, int digit)
{
    size_t size = held[0].bytes, count = 0;
    for (int way = 0; way < all.size; way++)
        count += way / weight % radix == digit;
    span sent = plan_scratch(plan, count * size), received = plan_scratch(plan, count * size);
    for (int way = 0, packed = 0; way < all.size; way++) {
        if (way / weight % radix == digit) {
            plan_copy(plan, span_part(sent, (size_t)packed * size, size), held[way]);
            held[way] = span_part(received, (size_t)packed++ * size, size);
        }
    }
    plan_send(plan, sent, member(all, all.me + digit * weight));
    plan_receive(plan, received, member(all, all.me - digit * weight));
}

static void build(builder *plan, const call *call)
{
    group all = call->group;
    int radix = radix_of(&call->configuration, all.size),
        copies = 2 * all.size * rounds_to_reach(all.size, radix);
    span *held = builder_array(plan, (size_t)all.size, sizeof *held);
    for (segments each = segments_of(plan, call, segment_for(call, copies));
         segments_next(&each);) {
        for (int way = 0; way < all.size; way++)
            held[way] = block(&each.call.input_blocks, wrap(all, all.me + way));
        for (int64_t weight = 1; weight < all.size; weight *= radix) {
            for (int digit = 1; digit < radix && digit * weight < all.size; digit++)
                hop(plan, all, held, radix, (int)weight, digit);
            plan_wait(plan);
        }
        for (int way = 0; way < all.size; way++)
            plan_copy(plan, block(&each.call.output_blocks, wrap(all, all.me - way)), held[way]);
    }
}

static cost cost_of(const workload *work, const configuration *how)
{
    int radix = radix_of(how, work->ranks);
    int64_t hops = 0;
    for (int64_t weight = 1; weight < work->ranks; weight *= radix) {
        int64_t lap = weight * radix, rest = work->ranks % lap;
        hops += work->ranks / lap * (lap - weight) + (rest > weight ? rest - weight : 0);
    }
    return (cost){rounds_to_reach(work->ranks, radix), (double)hops * (double)work->bytes};
}

const algorithm alltoall_recursive_doubling = {
    .name = "recursive_doubling", .takes_radix = true, .build = build, .cost = cost_of};
