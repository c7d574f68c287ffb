#include "transport/shared_memory/spill.h"

#include "transport/shared_memory/shortage.h"

#include <string.h>

/* Readers count as stopped after this long. Those that are only slow, or share their cores, leave
 * frames more often. */
enum { STOPPED_MICROSECONDS = 1000 };

bool spill_goes_on(const team_memory *holder, const frame *wanted)
{
    return wanted->ring == SHORT_RING && wanted->position % SHORT_RING_CELLS &&
           wanted->position == holder->team.mine->spilled_until &&
           wanted->position < holder->usage[SHORT_RING].all_left + SPILL_CELLS;
}

static bool readers_have_stopped(team_memory *holder)
{
    ticks now = ticks_now();
    if (holder->stuck_at != holder->usage[SHORT_RING].all_left || !holder->stuck_since) {
        holder->stuck_at = holder->usage[SHORT_RING].all_left;
        holder->stuck_since = now;
    }
    return now - holder->stuck_since > ticks_in_microseconds(STOPPED_MICROSECONDS);
}

/* The ring is zeroed because it comes from slot memory, whose old data a reader could mistake for a
 * signal. */
static bool make_spill_ring(team_memory *holder, const frame *wanted)
{
    pool_handle memory = find_slot(holder, wanted, SPILL_BITS, true);
    if (memory == NO_HANDLE)
        return false;
    memset(pool_address(holder->team.pool, memory), 0, (size_t)1 << SPILL_BITS);
    atomic_store_explicit(&holder->team.mine->spill, memory, memory_order_relaxed);
    return true;
}

cell *spill_take_cell(team_memory *holder, const frame *wanted)
{
    team_header *mine = holder->team.mine;
    if (wanted->ring != SHORT_RING || holder->team.pool->arena_bytes >> SPILL_BITS < 2 ||
        wanted->position >= holder->usage[SHORT_RING].all_left + SPILL_CELLS ||
        !(spill_goes_on(holder, wanted) || readers_have_stopped(holder)) ||
        (mine->spill == NO_HANDLE && !make_spill_ring(holder, wanted)))
        return NULL;
    atomic_store_explicit(&mine->spilled_until, larger(mine->spilled_until, wanted->position + 1),
                          memory_order_release);
    return cell_in_spill(&holder->team, mine, wanted);
}
