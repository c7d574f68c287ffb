#include "runtime/execution/reducing.h"

#include "runtime/execution/user_memory.h"

/* How many bytes of each operand with holes are packed for one call of a user's operation. */
#define PACKED_AT_ONCE (32 * KIB)

static bool reduce_by_user(execution *active, void *out, const void *left, const void *right,
                           size_t bytes)
{
    if (out == left && !execution_spare_room(active, bytes))
        return false;
    reduction_call_user(active->operation->reduction, out, left, right, bytes, active->spare_room);
    return true;
}

static bool reduce_packed_by_user(execution *active, region out, region left, region right)
{
    const reduction *how = active->operation->reduction;
    size_t piece =
               smaller(out.bytes, larger(round_down(PACKED_AT_ONCE, how->element), how->element)),
           room = round_up(piece, CACHE_LINE);
    char *sum = execution_spare_room(active, 2 * room);
    for (size_t done = 0; sum && done < out.bytes; done += piece) {
        size_t bytes = smaller(piece, out.bytes - done);
        if (left.type)
            type_map_pack(left.type, left.address, left.offset + done, bytes, sum + room);
        type_map_copy(NULL, sum, 0, right.type, right.address, right.offset + done, bytes);
        reduction_call_user(how, sum, left.type ? sum + room : left.address + done, sum, bytes,
                            NULL);
        type_map_copy(out.type, out.address, out.offset + done, NULL, sum, 0, bytes);
    }
    return sum;
}

/* The only types with holes that have a kernel are MPI's pairs. */
static pair_array pairs_in(region part, const reduction *how)
{
    return (pair_array){part.address, part.offset / how->element, part.type != NULL};
}

bool reduce_regions(execution *active, const lane *mine, const step *now)
{
    const reduction *how = active->operation->reduction;
    region out = region_at(active, mine, now->to, now->bytes),
           left = region_at(active, mine, now->from, now->bytes),
           right = region_at(active, mine, now->with, now->bytes);
    bool has_holes = out.type || left.type || right.type;
    if (!how->kernel)
        return has_holes
                   ? reduce_packed_by_user(active, out, left, right)
                   : reduce_by_user(active, out.address, left.address, right.address, now->bytes);
    if (has_holes)
        how->pair_kernel(pairs_in(out, how), pairs_in(left, how), pairs_in(right, how),
                         now->bytes / how->element);
    else
        how->kernel(out.address, left.address, right.address, now->bytes);
    return true;
}
