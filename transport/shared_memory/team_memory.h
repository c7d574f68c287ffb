/* What the lender knows of a team, and how it takes memory back. All under the lender's lock. */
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
    uint64_t written;  /* this rank has opened no frame from here on */
    uint64_t all_left; /* no frame before this has readers still; as last seen */
    /* Who reads the frames from all_left on. The older set is dropped when all_left reaches
     * older_end, so that a rank soon stops looking at those who have stopped reading it. */
    rank_set newer_readers, older_readers;
    uint64_t older_end;
} ring_usage;

typedef struct team_memory {
    node_team team;                 /* first, so that either pointer leads to the other */
    memory_manager *memory_manager; /* NULL once that is closed */
    pool_handle header;
    ring_usage usage[RINGS];
    lease_queue queues[SLOT_CLASSES];
    /* For spill.h: where the short ring's readers stood when this rank last had to wait, and since
     * when. */
    uint64_t stuck_at;
    ticks stuck_since;
    uint64_t frames_when_asked; /* how many it had opened when the hand last passed it */
    struct team_memory *next, *previous, *next_closed;
    bool closed, closed_with_slots;
    int room;            /* for so many headers */
    uint64_t all_closed; /* what the first member's `closings` will be then */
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

/* The frame's cell, if its page is in the pool's first part and its last readers are known to have
 * left; or else NULL. */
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

/* Reads how far the ring's readers have come. */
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

/* Takes back from teams in turn, until one has had some of what is wanted. Returns whether one had.
 */
bool reclaim_slots(memory_manager *own);
bool reclaim_pages(memory_manager *own);
/* As reclaim_slots, from those teams alone that have opened no frame since they were last asked. */
bool reclaim_idle_slots(memory_manager *own);
/* Frees a few of the teams that all members have closed. */
void reclaim_closed_teams(memory_manager *own);
/* Zeroed, with room for so many members. NULL without memory. */
team_memory *team_memory_allocate(memory_manager *own, int count);
/* Gives back all that it holds, used or not, takes it out of the circle, and frees it. */
void team_memory_free(team_memory *holder);

#endif
