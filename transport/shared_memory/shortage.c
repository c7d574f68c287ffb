#include "transport/shared_memory/shortage.h"

enum { PAGES_KEPT_BACK = 32 };
/* Once a rank has this many bytes in slots, it reclaims from idle teams before it reserves more. */
#define MODEST_SLOT_BYTES MIB
/* Times in microseconds: how long a team stays first in line without polling again, and the first
 * and longest wait before the pool is extended. That wait doubles with each extension. */
enum { PLACE_IS_KEPT = 10000, FIRST_PATIENCE = 20000, MOST_PATIENCE = 500000 };

static bool all_have_entered(const team_memory *holder, const frame *wanted)
{
    for (int rank = 0; !holder->team.lets_ranks_skip && rank < holder->team.count; rank++)
        if (!frame_is_entered_by(&holder->team, wanted, rank))
            return false;
    return true;
}

/* Calls `reclaim`, but pauses after a search that found nothing, so that waiting frames do not scan
 * all teams at every poll. */
static bool reclaim_if_due(memory_manager *own, bool (*reclaim)(memory_manager *))
{
    enum { PAUSES_A_SEARCH = 4 };
    ticks start = ticks_now();
    if (!deadline_is_due(&own->next_reclaim, start))
        return false;
    if (reclaim(own))
        return true;
    ticks end = ticks_now();
    deadline_set(
        &own->next_reclaim, end,
        smaller(PAUSES_A_SEARCH * (end - start), ticks_in_microseconds(PLACE_IS_KEPT / 10)));
    return false;
}

/* Tries to make the team first in line. A team that has just taken that place still gets false
 * once, so that a team with a lower identity can displace it. */
static bool is_first_in_line(const team_memory *holder, const frame *wanted)
{
    memory_manager *own = holder->memory_manager;
    ticks now = ticks_now();
    const team_memory *first =
        deadline_is_due(&own->place_in_line, now) ? NULL : own->first_in_line;
    bool was_first = own->first_in_line == holder;
    if ((first && first->team.identity < holder->team.identity) ||
        !all_have_entered(holder, wanted))
        return false;
    own->first_in_line = holder;
    deadline_set(&own->place_in_line, now, ticks_in_microseconds(PLACE_IS_KEPT));
    return was_first;
}

static bool has_run_out_of_patience(memory_manager *own)
{
    ticks now = ticks_now();
    bool has_run_out = own->is_short && deadline_is_due(&own->next_extension, now);
    if (has_run_out || !own->patience)
        own->patience = smaller(larger(2 * own->patience, ticks_in_microseconds(FIRST_PATIENCE)),
                                ticks_in_microseconds(MOST_PATIENCE));
    if (has_run_out || !own->is_short)
        deadline_set(&own->next_extension, now, own->patience);
    own->is_short = true;
    return has_run_out;
}

static pool_handle served(const team_memory *holder, pool_handle found)
{
    memory_manager *own = holder->memory_manager;
    if (found != NO_HANDLE && own->first_in_line == holder) {
        own->first_in_line = NULL;
        own->is_short = false;
    }
    return found;
}

static bool has_slots_to_spare(const allocator *memory, int bits)
{
    return memory->slot_bytes_taken + ((size_t)1 << bits) <=
           memory->pool->arenas * memory->pool->arena_bytes / 4 * 3;
}

static pool_handle take_slot(memory_manager *own, int bits)
{
    pool_handle found;
    while ((found = allocator_take_slot(
                &own->memory, bits, own->memory.slot_bytes_taken < MODEST_SLOT_BYTES)) == NO_HANDLE)
        if (!reclaim_idle_slots(own))
            return allocator_take_slot(&own->memory, bits, true);
    return found;
}

pool_handle find_slot(team_memory *holder, const frame *wanted, int bits, bool can_wait)
{
    memory_manager *own = holder->memory_manager;
    pool_handle found;
    do {
        if (has_slots_to_spare(&own->memory, bits) && (found = take_slot(own, bits)) != NO_HANDLE)
            return served(holder, found);
    } while (reclaim_if_due(own, reclaim_slots));
    if (can_wait || !is_first_in_line(holder, wanted))
        return NO_HANDLE;
    while ((found = allocator_take_slot(&own->memory, bits, true)) == NO_HANDLE)
        if (!reclaim_slots(own) &&
            !(has_run_out_of_patience(own) && allocator_add_slots(&own->memory)))
            break;
    return served(holder, found);
}

/* Pages are so small that the pool is extended for them without delay. */
pool_handle find_page(team_memory *holder, const frame *wanted)
{
    memory_manager *own = holder->memory_manager;
    while (allocator_pages_left(&own->memory) <= PAGES_KEPT_BACK)
        if (!reclaim_if_due(own, reclaim_pages) && !allocator_add_pages(&own->memory))
            return is_first_in_line(holder, wanted)
                       ? served(holder, allocator_take_page(&own->memory))
                       : NO_HANDLE;
    return served(holder, allocator_take_page(&own->memory));
}

pool_handle find_header(memory_manager *own)
{
    allocator *memory = &own->memory;
    if (!allocator_can_spare_header(memory) && !allocator_add_pages(memory))
        return NO_HANDLE;
    pool_handle found = allocator_take_header(memory);
    return found == NO_HANDLE && (reclaim_pages(own) || allocator_add_pages(memory))
               ? allocator_take_header(memory)
               : found;
}
