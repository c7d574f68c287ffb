#include "runtime/profile/recording/clock.h"

#include "runtime/profile/recording/gathering.h"
#include "support/record_table.h"

enum { ROUNDS = 8 };

nanoseconds clock_offset;

/* Bounds on a node's offset from rank 0's clock. The upper bound is negated, so that taking the
 * maximum tightens both. */
typedef struct offset_bounds {
    nanoseconds least, negated_most;
} offset_bounds;

/* Bounds this rank's offset by rounds of allreduce. No rank leaves a round before all have entered
 * it, which orders rank 0's clock readings against this rank's. */
static coll_status bound_offset(coll_team *world, offset_bounds *found)
{
    coll_status status = COLL_OK;
    nanoseconds entered_before = INT64_MIN / 2;
    for (int round = 0; round < ROUNDS; round++) {
        nanoseconds entered = clock_now(), first = world->rank == 0 ? entered : INT64_MIN;
        if ((status = take_largest(world, &first, 1)) != COLL_OK)
            break;
        found->least = later(found->least, entered_before - first);
        found->negated_most = later(found->negated_most, first - clock_now());
        entered_before = entered;
    }
    return status;
}

coll_status clock_agree(coll_team *world)
{
    const partition *nodes = &world->transport.layout->nodes;
    clock_offset = 0;
    if (nodes->count == 1)
        return COLL_OK;
    size_t bytes = (size_t)nodes->count * sizeof(offset_bounds);
    offset_bounds *all = pages_take(bytes);
    if (!all)
        return fail_for_memory();
    for (int node = 0; node < nodes->count; node++)
        all[node] = (offset_bounds){INT64_MIN / 2, INT64_MIN / 2};
    offset_bounds *own = &all[nodes->part_of[world->rank]];
    coll_status status = bound_offset(world, own);
    if (status == COLL_OK)
        status = take_largest(world, &all->least, 2 * (size_t)nodes->count);
    /* If an offset of 0 lies within the bounds, keep it: the nodes then most likely share a kernel.
     */
    if (status == COLL_OK && (own->least > 0 || own->negated_most > 0))
        clock_offset = (own->least - own->negated_most) / 2;
    pages_give_back(all, bytes);
    return status;
}
