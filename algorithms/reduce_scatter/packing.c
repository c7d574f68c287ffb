#include "algorithms/reduce_scatter/packing.h"

sums packed_input(builder *plan, const call *call, const int *members)
{
    const blocks *input = &call->input_blocks;
    span whole = blocks_range(input, 0, input->count);
    sums own = own_sums(call, whole);
    if (!members && !input->stride && !input->offsets)
        return own;
    size_t count = (size_t)sums_count(own), used = 0;
    span room = plan_scratch(plan, count * whole.bytes);
    for (size_t sum = 0; sum < count; sum++) {
        for (int i = 0; i < input->count; i++) {
            span from = block(input, members ? members[i] : i);
            from.at.offset += (ptrdiff_t)(sum * own.stride);
            plan_copy(plan, span_part(room, used, from.bytes), from);
            used += from.bytes;
        }
    }
    own.data.at = room.at;
    own.stride = whole.bytes;
    return own;
}
