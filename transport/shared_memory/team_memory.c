#include "transport/shared_memory/team_memory.h"

#include <stdlib.h>
#include <string.h>

/* Freed structs are kept for reuse, because glibc consolidates its heap for each block of this
 * size, which slows down the program's small allocations. */
enum { MOST_SPARE_TEAM_MEMORIES = 128 };

void team_memory_look_back(team_memory *holder, int ring)
{
    const node_team *team = &holder->team;
    ring_usage *usage = &holder->usage[ring];
    rank_set readers = usage->older_readers;
    rank_set_add_all(&readers, &usage->newer_readers);
    uint64_t least = atomic_load_explicit(&team->mine->left[ring], memory_order_acquire);
    for (int rank = -1; (rank = rank_set_next(&readers, rank + 1, team->count)) < team->count;)
        least = smaller(
            least, atomic_load_explicit(&team->headers[rank]->left[ring], memory_order_acquire));
    /* all_left never decreases: a new reader may be further behind, but it reads none of the frames
     * already known to be free. */
    usage->all_left = larger(usage->all_left, least);
    if (usage->all_left >= usage->older_end) {
        usage->older_readers = usage->newer_readers;
        usage->newer_readers = (rank_set){0};
        usage->older_end = usage->written;
    }
}

void lease_free(memory_manager *own, lease *held)
{
    allocator_return_slot(&own->memory, held->slot, held->bits);
    free(held);
}

static void look_back_on_used_rings(team_memory *holder)
{
    for (int ring = 0; ring < RINGS; ring++)
        if (holder->usage[ring].all_left < holder->usage[ring].written)
            team_memory_look_back(holder, ring);
}

static void free_spill(team_memory *holder)
{
    pool_handle spill = atomic_load_explicit(&holder->team.mine->spill, memory_order_relaxed);
    atomic_store_explicit(&holder->team.mine->spill, NO_HANDLE, memory_order_relaxed);
    if (spill != NO_HANDLE)
        allocator_return_slot(&holder->memory_manager->memory, spill, SPILL_BITS);
}

static bool take_back_spill(team_memory *holder)
{
    if (holder->team.mine->spill == NO_HANDLE)
        return false;
    team_memory_look_back(holder, SHORT_RING);
    bool is_over = holder->usage[SHORT_RING].all_left >= holder->team.mine->spilled_until;
    if (is_over)
        free_spill(holder);
    return is_over;
}

static bool take_back_slots(team_memory *holder)
{
    bool any = take_back_spill(holder);
    for (lease_queue *queue = holder->queues; queue < holder->queues + SLOT_CLASSES; queue++) {
        if (queue->oldest)
            look_back_on_used_rings(holder);
        for (lease **link = &queue->oldest; *link;) {
            bool over = lease_is_over(holder, *link);
            if (over)
                lease_free(holder->memory_manager, lease_unlink(queue, link));
            else
                link = &(*link)->next;
            any |= over;
        }
    }
    return any;
}

static bool take_back_slots_if_idle(team_memory *holder)
{
    uint64_t before = holder->frames_when_asked;
    holder->frames_when_asked = 0;
    for (int ring = 0; ring < RINGS; ring++)
        holder->frames_when_asked += holder->usage[ring].written;
    return holder->frames_when_asked == before && take_back_slots(holder);
}

/* Frees one of the team's pages. Returns false if that page was not allocated. */
static bool take_back_page(team_memory *holder, int page)
{
    _Atomic pool_handle *entry = &holder->team.mine->pages[page];
    pool_handle handle = atomic_load_explicit(entry, memory_order_relaxed);
    if (handle == NO_HANDLE)
        return false;
    atomic_store_explicit(entry, NO_HANDLE, memory_order_relaxed);
    allocator_return_page(&holder->memory_manager->memory, handle);
    return true;
}

static bool take_back_pages(team_memory *holder)
{
    look_back_on_used_rings(holder);
    uint64_t in_use = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        frame busy;
        for (uint64_t at = holder->usage[ring].all_left; at < holder->usage[ring].written; at++) {
            frame_locate(&holder->team, ring, at, &busy);
            in_use |= UINT64_C(1) << busy.page;
        }
    }
    bool any = false;
    for (int page = 0; page < TEAM_PAGES; page++)
        any |= !(in_use >> page & 1) && take_back_page(holder, page);
    return any;
}

static bool reclaim(memory_manager *own, bool (*take_back)(team_memory *))
{
    const team_memory *start = own->hand;
    for (bool any = false; start;) {
        any = take_back(own->hand);
        own->hand = own->hand->next;
        if (any || own->hand == start)
            return any;
    }
    return false;
}

bool reclaim_slots(memory_manager *own)
{
    return reclaim(own, take_back_slots);
}

bool reclaim_idle_slots(memory_manager *own)
{
    return reclaim(own, take_back_slots_if_idle);
}

bool reclaim_pages(memory_manager *own)
{
    return reclaim(own, take_back_pages);
}

team_memory *team_memory_allocate(memory_manager *own, int count)
{
    team_memory *holder = own->spare;
    if (holder) {
        own->spare = holder->next;
        own->spare_count--;
    }
    int room = holder ? more(holder->room, count) : count;
    size_t bytes = sizeof *holder + (size_t)room * sizeof(team_header *);
    if (holder && holder->room == room) {
        memset(holder, 0, bytes);
    } else {
        free(holder);
        holder = calloc(1, bytes);
    }
    if (holder)
        holder->room = room;
    return holder;
}

void team_memory_free(team_memory *holder)
{
    memory_manager *own = holder->memory_manager;
    for (lease_queue *queue = holder->queues; queue < holder->queues + SLOT_CLASSES; queue++)
        while (queue->oldest)
            lease_free(own, lease_unlink(queue, &queue->oldest));
    free_spill(holder);
    if (own->first_in_line == holder)
        own->first_in_line = NULL;
    take_back_page(holder, 0);
    for (int ring = 0; ring < RINGS; ring++) {
        uint64_t cells = smaller(holder->usage[ring].written, ring_cells(ring));
        for (int page = ring_first_page(ring) + (int)((cells + PAGE_CELLS - 1) / PAGE_CELLS);
             page-- > ring_first_page(ring);)
            take_back_page(holder, page);
    }
    allocator_return_header(&own->memory, holder->header);
    holder->previous->next = holder->next;
    holder->next->previous = holder->previous;
    if (own->hand == holder)
        own->hand = holder->next == holder ? NULL : holder->next;
    if (own->spare_count == MOST_SPARE_TEAM_MEMORIES) {
        free(holder);
        return;
    }
    holder->next = own->spare;
    own->spare = holder;
    own->spare_count++;
}

static bool is_closed_by_all(const team_memory *holder)
{
    uint64_t closings = atomic_load_explicit(&holder->headers[0]->closings, memory_order_acquire);
    return closings == holder->all_closed || closings >> 32 != holder->all_closed >> 32;
}

/* Prefetches the cache lines that freeing a team touches, since other members used them last. */
static void fetch_for_eviction(const team_memory *holder)
{
    const node_team *team = &holder->team;
    pool_handle page = atomic_load_explicit(&team->mine->pages[0], memory_order_relaxed);
    __builtin_prefetch(&team->headers[0]->closings);
    fetch_to_write((const char *)team->mine);
    fetch_to_write((const char *)team->mine->pages);
    if (page != NO_HANDLE)
        fetch_to_write(pool_address(team->pool, page) + HANDLE_BYTES - 1);
}

/* Tries more than one closed team for each new team, so that a backlog shrinks. */
void reclaim_closed_teams(memory_manager *own)
{
    for (int tries = 0; tries < 3 && own->oldest_closed; tries++) {
        team_memory *holder = own->oldest_closed;
        if (!(own->oldest_closed = holder->next_closed))
            own->closed_end = &own->oldest_closed;
        if (own->oldest_closed)
            fetch_for_eviction(own->oldest_closed);
        if (is_closed_by_all(holder)) {
            own->closed_with_slots -= holder->closed_with_slots;
            team_memory_free(holder);
        } else {
            holder->next_closed = NULL;
            *own->closed_end = holder;
            own->closed_end = &holder->next_closed;
        }
    }
}
