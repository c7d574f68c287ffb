/* Lending a rank's shared memory to its teams, frame by frame.
 *
 * A team keeps the pages and slots that it has used, up to a budget, and goes round them. When the
 * rank runs short, it takes back whatever any team's readers are through with. A frame may wait for
 * memory of its team's earlier calls, which can always finish first. shortage.h says when it waits
 * for another team's. */
#ifndef TRANSPORT_SHARED_MEMORY_LEASES_H
#define TRANSPORT_SHARED_MEMORY_LEASES_H

#include "transport/shared_memory/frames.h"
#include "transport/shared_memory/memory_manager.h"
#include "transport/shared_memory/team_memory.h"

/* Returns false without memory. It must be closed either way. */
bool memory_manager_open(memory_manager *own, pool *shared);
/* Teams that are still open may only be closed afterwards. */
void memory_manager_close(memory_manager *own);
/* The longest slot that a frame may ask for. */
size_t memory_manager_slot_limit(const pool *shared);

/* Gives the handle that the other members need. Returns NULL without memory. */
node_team *node_team_create(memory_manager *own, int count, pool_handle *header);
/* For a team that was created ahead of its use, with room for at least so many members. */
void node_team_begin(node_team *team, int count);
/* Once all members have theirs, and pool_catch_up has succeeded. */
void node_team_set_member(node_team *team, int local_rank, pool_handle header);
/* A team whose members were never set goes at once, and a sound one when all members have closed
 * it. A broken one keeps its memory, since transfers may still be reading it. */
void node_team_close(node_team *team, bool broken);

typedef enum opening { FRAME_IS_OPEN, FRAME_MUST_WAIT, FRAME_HAS_NO_MEMORY } opening;

/* Finds a located frame its cell and slot. They are this rank's until it has left the frame. `call`
 * rises with the team's calls. `may_give` says that this rank will be through with the slot when it
 * first signals, and that the team's one other rank awaits that; see trading.h. A thread that
 * `is_alone` in using the lender needs no lock. */
opening frame_open(node_team *team, frame *wanted, size_t slot_bytes, const rank_set *readers,
                   uint64_t call, bool may_give, bool is_alone);

/* The same for such a thread's frame without a slot. Returns false if it needs frame_open. */
static ALWAYS_INLINE bool frame_open_note(node_team *team, frame *wanted, const rank_set *readers)
{
    if (!(wanted->cell = cell_at_hand((team_memory *)team, wanted)))
        return false;
    frame_clear_slot(wanted);
    note_use((team_memory *)team, wanted, readers);
    return true;
}
/* For the reader of a cell with gift bits, when it is through with the slot. */
void frame_accept_handoff(node_team *team, const cell *theirs);
/* The members that a frame may be waiting for. */
rank_set node_team_laggards(node_team *team);
/* For a frame that must wait: how many short calls this rank is ahead of its slowest reader, and
 * whether it is the next to get memory that the rank is short of. */
uint64_t node_team_lead(node_team *team, const frame *wanted);
bool node_team_is_first_in_line(node_team *team);

#endif
