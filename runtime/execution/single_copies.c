#include "runtime/execution/single_copies.h"

#include "runtime/execution/transfers.h"
#include "transport/shared_memory/copying.h"
#include "transport/shared_memory/single_copy.h"

#include <errno.h>
#include <string.h>

/* A block of this rank's that has holes goes through a dense copy of this size, which stays in the
 * core's cache. */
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

/* The address that the peer has exposed: one in its own process, or a heap address. It is 0 for a
 * block that no other rank can reach. */
static uint64_t exposed_address(const execution *active, const lane *mine, const step *now)
{
    uint64_t theirs;
    memcpy(&theirs, lane_address(active, mine, now->with), sizeof theirs);
    return theirs;
}

static uint64_t address_to_expose(const execution *active, region data)
{
    heap_address shared = data.type ? 0 : heap_address_of(active->team->heap_windows, data.address);
    return shared || data.type || !active->team->kernel_copies ? shared : (uintptr_t)data.address;
}

static void copy_through_window(const execution *active, char *theirs, region own, bool pulls)
{
    if (own.type && pulls)
        type_map_unpack(own.type, own.address, own.offset, own.bytes, theirs);
    else if (own.type)
        type_map_pack(own.type, own.address, own.offset, own.bytes, theirs);
    else if (active->program->streams_output && own.bytes >= WORTH_STREAMING)
        copy_streaming(pulls ? own.address : theirs, pulls ? theirs : own.address, own.bytes);
    else
        copy_cached(pulls ? own.address : theirs, pulls ? theirs : own.address, own.bytes);
}

static bool copy_between_processes(execution *active, lane *mine, const step *now, int rank)
{
    const team_transport *team = active->team;
    bool pulls = now->kind == STEP_PULL;
    region own = region_at(active, mine, pulls ? now->to : now->from, now->bytes);
    uint64_t exposed = exposed_address(active, mine, now);
    if (!exposed || (now->is_exposed && !address_to_expose(active, own)))
        return (mine->open_batches >> ACCESSED_BATCH & 1 ||
                start_in_place_of_copy(active, mine, ACCESSED_BATCH, own, rank, !pulls, pulls)) &&
               messages_are_done(active, mine, 1U << ACCESSED_BATCH);
    bool is_shared = is_heap_address(exposed);
    int owner = team->node->headers[now->peer]->owner,
        pid = layout_locality(team->layout, rank)->pid;
    if (is_shared && !heap_window_map(team->heap_windows, owner, exposed))
        return execution_fail(active, FAULT_MEMORY, team->rank);
    char *packed = NULL,
         *theirs = address_at(is_shared ? heap_window_at(team->heap_windows, owner, exposed)
                                        : address_at(NULL, (ptrdiff_t)exposed),
                              (pulls ? now->from : now->to).offset);
    if (own.type && !is_shared && !(packed = execution_spare_room(active, PACKED_AT_ONCE)))
        return false;
    bool copied = single_copy_begin(team->node, now->peer);
    if (copied && is_shared)
        copy_through_window(active, theirs, own, pulls);
    else if (copied)
        copied = packed ? copy_packed(pid, theirs, own, pulls, packed)
                        : copy_dense(pid, theirs, own.address, own.bytes, pulls);
    if (!single_copy_end(team->node, now->peer))
        return execution_fail(active, FAULT_PEER_FAILED, rank);
    if (!copied)
        active->fault = (fault){FAULT_COPY_REFUSED, rank, errno};
    return copied;
}

bool take_single_copy_step(execution *active, lane *mine, const step *now)
{
    if (now->kind == STEP_REVOKE)
        return messages_are_done(active, mine, 1U << GRANTED_BATCH);
    if (now->kind == STEP_EXPOSE) {
        uint64_t address = address_to_expose(active, region_at(active, mine, now->from, 0));
        memcpy(lane_address(active, mine, now->to), &address, sizeof address);
        return true;
    }
    int rank = layout_neighbour(active->team->layout, active->team->rank, now->peer);
    if (now->kind != STEP_GRANT)
        return copy_between_processes(active, mine, now, rank);
    bool is_pulled = now->from.space != SPACE_NONE;
    region granted = region_at(active, mine, is_pulled ? now->from : now->to, now->bytes);
    bool copier_is_out_of_reach =
        now->with.space != SPACE_NONE && !exposed_address(active, mine, now);
    return (address_to_expose(active, granted) && !copier_is_out_of_reach) ||
           start_in_place_of_copy(active, mine, GRANTED_BATCH, granted, rank, is_pulled, is_pulled);
}
