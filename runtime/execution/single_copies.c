#include "runtime/execution/single_copies.h"

#include "runtime/execution/transfers.h"
#include "transport/shared_memory/single_copy.h"

#include <errno.h>
#include <string.h>

/* Of an own block with holes, which passes through a dense copy that stays in the core's cache. */
#define PACKED_AT_ONCE (96 * KIB)

static bool copy_dense(int pid, char *theirs, char *own, size_t bytes, bool pulls)
{
    return pulls ? single_copy_read(pid, own, theirs, bytes)
                 : single_copy_write(pid, theirs, own, bytes);
}

static bool copy_packed(int pid, char *theirs, region own, bool pulls, char *packed)
{
    for (size_t done = 0; done < own.bytes; done += PACKED_AT_ONCE) {
        size_t bytes = smaller(PACKED_AT_ONCE, own.bytes - done);
        if (!pulls)
            type_map_pack(own.type, own.address, own.offset + done, bytes, packed);
        if (!copy_dense(pid, theirs + done, packed, bytes, pulls))
            return false;
        if (pulls)
            type_map_unpack(own.type, own.address, own.offset + done, bytes, packed);
    }
    return true;
}

/* NULL for a block with holes. */
static char *exposed_address(const execution *active, const lane *mine, const step *now)
{
    char *theirs;
    memcpy(&theirs, lane_address(active, mine, now->with), sizeof theirs);
    return theirs;
}

static bool copy_between_processes(execution *active, lane *mine, const step *now, int rank)
{
    const team_transport *team = active->team;
    bool pulls = now->kind == STEP_PULL;
    region own = region_at(active, mine, pulls ? now->to : now->from, now->bytes);
    char *theirs = exposed_address(active, mine, now), *packed = NULL;
    if (!theirs || (own.type && now->is_exposed))
        return (mine->open_batches >> BORROWED_BATCH & 1 ||
                start_in_place_of_copy(active, mine, BORROWED_BATCH, own, rank, !pulls, pulls)) &&
               messages_are_done(active, mine, 1U << BORROWED_BATCH);
    if (own.type && !(packed = execution_spare_room(active, PACKED_AT_ONCE)))
        return false;
    int pid = layout_locality(team->layout, rank)->pid;
    theirs += (pulls ? now->from : now->to).offset;
    bool copied = single_copy_begin(team->node, now->peer) &&
                  (packed ? copy_packed(pid, theirs, own, pulls, packed)
                          : copy_dense(pid, theirs, own.address, own.bytes, pulls));
    if (!single_copy_end(team->node, now->peer))
        return execution_fail(active, FAULT_PEER_FAILED, rank);
    if (!copied)
        active->fault = (fault){FAULT_COPY_REFUSED, rank, errno};
    return copied;
}

bool take_single_copy_step(execution *active, lane *mine, const step *now)
{
    if (now->kind == STEP_TAKE_BACK)
        return messages_are_done(active, mine, 1U << LENT_BATCH);
    if (now->kind == STEP_EXPOSE) {
        region data = region_at(active, mine, now->from, 0);
        memcpy(lane_address(active, mine, now->to), &(char *){data.type ? NULL : data.address},
               sizeof(char *));
        return true;
    }
    int rank = layout_neighbour(active->team->layout, active->team->rank, now->peer);
    if (now->kind != STEP_LEND)
        return copy_between_processes(active, mine, now, rank);
    bool is_pulled = now->from.space != SPACE_NONE;
    region lent = region_at(active, mine, is_pulled ? now->from : now->to, now->bytes);
    bool copier_has_holes = now->with.space != SPACE_NONE && !exposed_address(active, mine, now);
    return !(lent.type || copier_has_holes) ||
           start_in_place_of_copy(active, mine, LENT_BATCH, lent, rank, is_pulled, is_pulled);
}
