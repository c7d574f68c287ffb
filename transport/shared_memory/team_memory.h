/* A team's shared memory on this rank, as the memory manager records it: the team's leases
 * (leases.h), how far its readers have got, and the functions that reclaim what they have finished
 * with. It is private to this folder. Callers hold the memory manager's lock, or are its only
 * user. */
#ifndef TRANSPORT_SHARED_MEMORY_TEAM_MEMORY_H
#define TRANSPORT_SHARED_MEMORY_TEAM_MEMORY_H

#include "transport/shared_memory/frames.h"
#include "transport/shared_memory/memory_manager.h"
#include "transport/shared_memory/slot_classes.h"

typedef struct lease {
    struct lease *next;
    uint64_t position, call;
    char *memory;
    pool_handle slot;
    uint8_t ring, bits;
} lease;

typedef struct lease_queue {
    lease *oldest, **end;
    size_t bytes;
    size_t budget; /* 0 until it has been raised */
    unsigned count;
} lease_queue;

typedef struct ring_usage {
    uint64_t written;  /* one past the last frame that this rank has opened for writing */
    uint64_t all_left; /* all readers are known to have left the frames before this position */
    /* The readers of the frames from all_left on, in two generations. The older set is dropped when
     * all_left reaches older_end, so that a rank soon stops polling ranks that no longer read from
     * it. */
    rank_set newer_readers, older_readers;
    uint64_t older_end;
} ring_usage;

typedef struct team_memory {
    node_team team;                 /* must be first: pointers to it are cast */
    memory_manager *memory_manager; /* NULL once the manager is closed */
    pool_handle header;
    ring_usage usage[RINGS];
    lease_queue queues[SLOT_CLASSES];
    /* For spill.c: the short ring's all_left when this rank last had to wait, and since when it has
     * had that value. */
    uint64_t stuck_at;
    ticks stuck_since;
    /* the frames that the team had opened when it was last checked for idleness */
    uint64_t frames_when_asked;
    struct team_memory *next, *previous, *next_closed;
    bool closed, closed_with_slots;
    int room; /* the capacity of `headers` */
    /* the value of the first member's `closings` once all members have closed */
    uint64_t all_closed;
    team_header *headers[];
} team_memory;

static inline bool lease_is_over(const team_memory *holder, const lease *held)
{
    return held->position < holder->usage[held->ring].all_left;
}

static ALWAYS_INLINE bool cell_is_free(const team_memory *holder, const frame *wanted)
{
    return wanted->position < holder->usage[wanted->ring].all_left + ring_cells(wanted->ring);
}

static ALWAYS_INLINE void note_use(team_memory *holder, const frame *wanted,
                                   const rank_set *readers)
{
    ring_usage *usage = &holder->usage[wanted->ring];
    usage->written = larger(usage->written, wanted->position + 1);
    rank_set_add_all(&usage->newer_readers, readers);
}

/* Returns the frame's cell if it can be used at once: its page is allocated outside any extension,
 * and its last readers are known to have left. Otherwise returns NULL. */
static ALWAYS_INLINE cell *cell_at_hand(const team_memory *holder, const frame *wanted)
{
    const node_team *team = &holder->team;
    size_t page =
        (size_t)atomic_load_explicit(&team->mine->pages[wanted->page], memory_order_relaxed) *
        HANDLE_BYTES;
    return page - 1 < team->pool->bytes - 1 && cell_is_free(holder, wanted)
               ? (cell *)(team->pool->memory + page + wanted->cell_offset)
               : NULL;
}

static ALWAYS_INLINE void frame_clear_slot(frame *wanted)
{
    wanted->handoff_bits = 0;
    wanted->slot_handle = NO_HANDLE;
    wanted->slot = NULL;
    wanted->likely_next_slot = NULL;
}

/* Polls the headers of the ring's readers, and advances all_left. */
void team_memory_look_back(team_memory *holder, int ring);
/* Takes the lease out of the queue, to be reused or freed. */
static inline lease *lease_unlink(lease_queue *queue, lease **link)
{
    lease *held = *link;
    if (!(*link = held->next))
        queue->end = link;
    queue->bytes -= (size_t)1 << held->bits;
    queue->count--;
    return held;
}

void lease_free(memory_manager *own, lease *held);

/* reclaim_slots and reclaim_pages advance the clock hand until one team has released something, or
 * for one full lap. They return whether anything was released. */
bool reclaim_slots(memory_manager *own);
bool reclaim_pages(memory_manager *own);
/* Like reclaim_slots, but only from teams that have opened no frame since the last such check. */
bool reclaim_idle_slots(memory_manager *own);
/* Frees a few of the teams that all members have closed. */
void reclaim_closed_teams(memory_manager *own);
/* Returns a zeroed struct with room for `count` members, or NULL without memory. */
team_memory *team_memory_allocate(memory_manager *own, int count);
/* Returns all the team's shared memory to the allocator, even if it is in use, removes the team
 * from the list of teams, and frees it. */
void team_memory_free(team_memory *holder);

#endif
