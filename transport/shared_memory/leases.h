/* The memory manager's interface: it allocates this rank's shared memory to teams, frame by frame
 * (frames.h). The job opens the manager, runtime/teams/ creates and closes teams, and the executor
 * opens frames. Different threads may use different teams at once. No call waits for another rank.
 *
 * A *lease* is a team's hold on one slot. It is over once the readers have left the frame that last
 * used the slot. A team keeps its pages and slots, up to a budget, and reuses them in a cycle. When
 * the rank runs short, it reclaims from any team what the readers have finished with. A frame may
 * have to wait for memory that its team's earlier calls hold, which is safe because those can
 * finish first. shortage.h says when a frame waits for another team's memory. */
#ifndef TRANSPORT_SHARED_MEMORY_LEASES_H
#define TRANSPORT_SHARED_MEMORY_LEASES_H

#include "transport/shared_memory/frames.h"
#include "transport/shared_memory/memory_manager.h"
#include "transport/shared_memory/team_memory.h"

/* Returns false without memory. The manager must be closed in either case. */
bool memory_manager_open(memory_manager *own, pool *shared);
/* Afterwards, the only call allowed on a team that is still open is node_team_close. */
void memory_manager_close(memory_manager *own);
/* The longest slot that a frame may ask for. */
size_t memory_manager_slot_limit(const pool *shared);

/* Creates this rank's state for a team with `count` members on the node. *header gets the handle
 * that the other members need. Returns NULL without memory. */
node_team *node_team_create(memory_manager *own, int count, pool_handle *header);
/* Sets the real member count of a team that was created ahead of its use. It must not exceed the
 * count given to node_team_create. */
void node_team_begin(node_team *team, int count);
/* Records a member's header. Call it only after all members have created theirs, and pool_catch_up
 * has succeeded. */
void node_team_set_member(node_team *team, int local_rank, pool_handle header);
/* Closes the team on this rank. If its members were never set, its memory is freed at once, and
 * otherwise after all members have closed it. A `broken` team keeps its memory for good, since
 * transfers may still be reading it. */
void node_team_close(node_team *team, bool broken);

typedef enum opening { FRAME_IS_OPEN, FRAME_MUST_WAIT, FRAME_HAS_NO_MEMORY } opening;

/* Gives a frame, which frame_locate has set up, its cell and a slot of `slot_bytes`. They stay
 * valid until this rank and `readers` have left the frame. After FRAME_MUST_WAIT, call again later.
 *
 * `call` is a number that rises with the team's calls. `may_hand_off` allows a hand-off
 * (slot_cache.h): it promises that this rank is done with the slot when it first signals, and that
 * the team's only other rank on the node awaits that signal. `is_alone` promises that no other
 * thread is using the memory manager, so that the fast path can skip the lock. */
opening frame_open(node_team *team, frame *wanted, size_t slot_bytes, const rank_set *readers,
                   uint64_t call, bool may_hand_off, bool is_alone);

/* The fast path of frame_open, for a frame without a slot when `is_alone` holds. If it returns
 * false, call frame_open. */
static ALWAYS_INLINE bool frame_open_note(node_team *team, frame *wanted, const rank_set *readers)
{
    if (!(wanted->cell = cell_at_hand((team_memory *)team, wanted)))
        return false;
    frame_clear_slot(wanted);
    note_use((team_memory *)team, wanted, readers);
    return true;
}
/* Takes over the slot of a cell whose handoff bits are set. The reader calls this when it is done
 * with the slot. */
void frame_accept_handoff(node_team *team, const cell *theirs);
/* Returns the members that are furthest behind, and so may be holding up this rank's frames. */
rank_set node_team_laggards(node_team *team);
/* For reports on a frame that must wait. node_team_lead gives the number of short calls by which
 * this rank is ahead of its slowest reader. node_team_is_first_in_line says whether the team is the
 * next to get scarce memory (shortage.h). */
uint64_t node_team_lead(node_team *team, const frame *wanted);
bool node_team_is_first_in_line(node_team *team);

#endif
