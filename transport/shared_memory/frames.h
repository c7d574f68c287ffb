/* How the ranks of one team on one node signal each other through shared memory. The executor is
 * the main caller, and one thread at a time runs a team's frames. docs/internals/architecture.md
 * has a picture.
 *
 * A *frame* is what the node's ranks share for one pass of one call (algorithms/plan/plan.h). All
 * ranks count the same frames, by their *position* on one of the team's *rings*. A rank that writes
 * in a frame takes the *cell* at that position of its own ring. The cell has a *signal*, which says
 * what *stage* of the pass its owner has reached, and a *note* for up to 112 bytes of data. For
 * more data, the rank leases a *slot* (leases.h). It writes the data first and the signal last. No
 * other rank ever writes that signal.
 *
 * A frame's *readers* are the ranks that await the signal, or use the note or slot. Each rank
 * publishes, for each ring, the position before which it has *left* all frames. A cell or slot is
 * reused only once its readers have left its frame. */
#ifndef TRANSPORT_SHARED_MEMORY_FRAMES_H
#define TRANSPORT_SHARED_MEMORY_FRAMES_H

#include "support/rank_set.h"
#include "support/system/futex.h"
#include "transport/shared_memory/allocator.h"

/* Processors fetch cache lines in pairs, so data that different ranks write is kept CELL_BYTES
 * apart. Cells are allocated in *pages* of PAGE_CELLS, which are not the system's pages. */
enum { CELL_BYTES = 128, PAGE_CELLS = SIGNAL_PAGE_BYTES / CELL_BYTES, STAGE_BITS = 16 };
enum { HANDOFF_MASK = 31 };

/* Calls of one frame share the short ring. Longer calls take the long rings round-robin, so that
 * they hold up neither the short calls nor each other. */
enum { SHORT_RING = 0, SHORT_RING_CELLS = 64, LONG_RINGS = 4, LONG_RING_CELLS = 16 };
/* A writer whose short ring is full, and whose readers have stopped, continues in a longer *spill*
 * ring. See spill.h. */
enum { SPILL_BITS = 19, SPILL_CELLS = (1 << SPILL_BITS) / CELL_BYTES };
enum {
    RINGS = 1 + LONG_RINGS,
    TEAM_PAGES = (SHORT_RING_CELLS + LONG_RINGS * LONG_RING_CELLS) / PAGE_CELLS
};

typedef struct cell {
    /* The frame's key in the high bits, and the owner's stage in the low STAGE_BITS. Storing the
     * signal publishes all that the owner wrote before. Each frame has a key of its own, so a
     * signal never needs a reset. */
    _Alignas(CELL_BYTES) _Atomic uint64_t signal;
    /* The digest of the calls that the owner has made. The bits in HANDOFF_MASK hold the frame's
     * `handoff_bits` instead. */
    _Atomic uint32_t digest;
    _Atomic pool_handle slot;
    char note[CELL_BYTES - 16];
} cell;

/* A rank's shared state for one team. Each member has a header, which the others read. */
typedef struct team_header {
    _Alignas(CELL_BYTES) _Atomic uint64_t left[RINGS];
    /* For each ring, the low 32 bits of the position up to which the owner has started its
     * calls. */
    _Atomic uint32_t entered[RINGS];
    /* Frames of the short ring before this position may have their cells in `spill`. */
    _Alignas(CACHE_LINE) _Atomic uint64_t spilled_until;
    _Atomic pool_handle spill;
    /* Used in the first member's header only. The lower half counts the members that have closed
     * the team. The upper half is a generation, which rises when the header is reused for another
     * team. */
    _Atomic uint64_t closings;
    atomic_bool copying; /* the owner is reading or writing another rank's private memory */
    atomic_bool failed;  /* the owner's call has failed, so peers must not touch its buffers */
    int owner;           /* the owner's local rank in the pool */
    /* The pages that hold the owner's cells; NO_HANDLE for a page that is not allocated. The list
     * seldom changes, so it has cache lines of its own. */
    _Alignas(CELL_BYTES) _Atomic pool_handle pages[TEAM_PAGES];
} team_header;

_Static_assert(sizeof(team_header) == TEAM_HEADER_BYTES, "the allocator's size");

/* This rank's progress on a ring. */
typedef struct ring {
    uint64_t next;       /* the first position that no call has reserved */
    uint64_t left;       /* the value published in team_header.left */
    uint64_t left_ahead; /* bit i is set if the frame at left + i has been left out of order */
} ring;

/* One rank's view of a team's ranks on its node. One thread at a time runs its frames. */
typedef struct node_team {
    pool *pool;
    team_header *mine;
    atomic_int *own_futex;
    uint64_t identity;
    int count;
    unsigned long_calls;
    bool lets_ranks_skip; /* some members may never start the team's calls */
    ring rings[RINGS];
    team_header **headers; /* by local rank */
} node_team;

typedef struct frame {
    int ring;
    uint64_t position;
    /* frame_locate derives key, page and cell_offset from the ring and position. */
    uint64_t key;
    int page;
    size_t cell_offset;
    /* frame_open (leases.h) sets the remaining fields, for a frame in which this rank writes. */
    cell *cell;
    char *slot;
    pool_handle slot_handle;
    /* If not 0, the slot has 2^handoff_bits bytes and is handed off to its reader
     * (slot_cache.h). */
    uint32_t handoff_bits;
    const char *likely_next_slot; /* the short slot to prefetch for the next frame, or NULL */
} frame;

static inline unsigned ring_cells(int index)
{
    return index == SHORT_RING ? SHORT_RING_CELLS : LONG_RING_CELLS;
}

static inline int ring_first_page(int index)
{
    return index == SHORT_RING ? 0
                               : (SHORT_RING_CELLS + (index - 1) * LONG_RING_CELLS) / PAGE_CELLS;
}

/* Reserves `count` consecutive frames for a call, and returns their ring. All ranks must reserve in
 * the order of the team's calls. */
static inline int frames_reserve(node_team *team, size_t count, uint64_t *first_position)
{
    int index = count <= 1 ? SHORT_RING : 1 + (int)(team->long_calls++ % LONG_RINGS);
    *first_position = team->rings[index].next;
    team->rings[index].next += count;
    atomic_store_explicit(&team->mine->entered[index], (uint32_t)team->rings[index].next,
                          memory_order_relaxed);
    return index;
}

static inline void frame_locate(const node_team *team, int index, uint64_t position, frame *found)
{
    found->ring = index;
    found->position = position;
    found->key = (team->identity + ((uint64_t)index << 44) + position) << STAGE_BITS;
    found->page = ring_first_page(index) + (int)((position & (ring_cells(index) - 1)) / PAGE_CELLS);
    found->cell_offset = position % PAGE_CELLS * CELL_BYTES;
}

/* Whether this rank may enter a frame in which it only reads. `left_ahead` can record leaving it
 * only within 64 positions of the oldest frame not yet left. */
static inline bool frame_is_in_reach(const node_team *team, const frame *wanted)
{
    return wanted->position - team->rings[wanted->ring].left < 64;
}

static inline void frame_signal(const node_team *team, const frame *open, int stage,
                                uint32_t digest)
{
    atomic_store_explicit(&open->cell->digest,
                          (digest & ~(uint32_t)HANDOFF_MASK) | open->handoff_bits,
                          memory_order_relaxed);
    atomic_store_explicit(&open->cell->slot, open->slot_handle, memory_order_relaxed);
    atomic_store_explicit(&open->cell->signal, open->key | (uint64_t)stage, memory_order_release);
    /* No fence is needed here: a sleeper that this check misses is woken by its timeout. */
    if (atomic_load_explicit(team->own_futex, memory_order_relaxed))
        futex_wake(team->own_futex);
}

static inline cell *cell_in(const node_team *team, const team_header *header, const frame *open)
{
    pool_handle page = atomic_load_explicit(&header->pages[open->page], memory_order_relaxed);
    char *cells = page == NO_HANDLE ? NULL : pool_address(team->pool, page);
    return cells ? (cell *)(cells + open->cell_offset) : NULL;
}

static inline bool cell_has_reached(const cell *theirs, const frame *open, int stage)
{
    uint64_t reached = atomic_load_explicit(&theirs->signal, memory_order_acquire) ^ open->key;
    return reached >> STAGE_BITS == 0 && reached >= (uint64_t)stage;
}

/* Returns the frame's cell in a rank's spill ring. NULL if there is no such ring, or if this rank
 * has not mapped it yet. */
static inline cell *cell_in_spill(const node_team *team, const team_header *header,
                                  const frame *open)
{
    pool_handle spill = atomic_load_explicit(&header->spill, memory_order_relaxed);
    cell *cells = spill == NO_HANDLE ? NULL : (cell *)pool_address(team->pool, spill);
    return cells ? cells + open->position % SPILL_CELLS : NULL;
}

/* Returns the cell of `local_rank` for this frame. Until that rank has signalled, the result may be
 * NULL or the cell of any other frame. */
static inline cell *frame_cell(const node_team *team, const frame *open, int local_rank)
{
    const team_header *header = team->headers[local_rank];
    if (__builtin_expect(open->position <
                             atomic_load_explicit(&header->spilled_until, memory_order_acquire),
                         false) &&
        open->ring == SHORT_RING) {
        cell *spilled = cell_in_spill(team, header, open);
        if (spilled && cell_has_reached(spilled, open, 0))
            return spilled;
    }
    return cell_in(team, header, open);
}

/* A fast frame_cell that ignores spill rings and extensions. If the cell is not in its usual place,
 * the result is other readable memory of the pool, which holds no signal of this frame. */
static inline cell *likely_cell(const node_team *team, const frame *open, int local_rank)
{
    size_t page = (size_t)atomic_load_explicit(&team->headers[local_rank]->pages[open->page],
                                               memory_order_relaxed) *
                  HANDLE_BYTES;
    return (cell *)(team->pool->memory + (page < team->pool->bytes ? page : 0) + open->cell_offset);
}

static inline bool cell_has_digest(const cell *theirs, uint32_t digest)
{
    return (atomic_load_explicit(&theirs->digest, memory_order_relaxed) ^ digest) <= HANDOFF_MASK;
}

static inline int cell_handoff_bits(const cell *theirs)
{
    return (int)(atomic_load_explicit(&theirs->digest, memory_order_relaxed) & HANDOFF_MASK);
}

static inline char *cell_slot(const node_team *team, const cell *theirs)
{
    return pool_address(team->pool, atomic_load_explicit(&theirs->slot, memory_order_relaxed));
}

static inline bool frame_is_entered_by(const node_team *team, const frame *open, int local_rank)
{
    uint32_t entered =
        atomic_load_explicit(&team->headers[local_rank]->entered[open->ring], memory_order_relaxed);
    return (int32_t)(entered - (uint32_t)open->position) > 0;
}

/* Whether `local_rank` has left the frame. If it has, all its signals in the frame are visible. */
static inline bool frame_is_left_by(const node_team *team, const frame *open, int local_rank)
{
    return team->headers[local_rank]->left[open->ring] > open->position;
}

/* Records that this rank is done with a frame. Frames of different calls may be left in any
 * order. */
static inline void frame_leave(node_team *team, const frame *open)
{
    ring *own = &team->rings[open->ring];
    if (open->position != own->left) {
        own->left_ahead |= UINT64_C(1) << (open->position - own->left);
        return;
    }
    do
        own->left++;
    while ((own->left_ahead >>= 1) & 1);
    atomic_store_explicit(&team->mine->left[open->ring], own->left, memory_order_release);
}

static inline void fetch_to_write(const char *line)
{
#ifdef __x86_64__
    /* __builtin_prefetch needs a compiler flag to emit prefetchw. Processors that lack the
     * instruction treat it as a no-op. */
    __asm__ volatile("prefetchw %0" : : "m"(*line));
#else
    __builtin_prefetch(line, 1);
#endif
}

/* The lines that this rank will write in its next frame lie in the caches of their last readers.
 * Fetching them now, on the guess that the frame will be like this one, spares its stores the wait.
 */
static inline void frame_fetch_next(const node_team *team, const frame *left, size_t slot_bytes)
{
    const cell *own = left->cell + 1;
    if ((left->position + 1) % PAGE_CELLS == 0) {
        frame next;
        frame_locate(team, left->ring, left->position + 1, &next);
        if (!(own = cell_in(team, team->mine, &next)))
            return;
    }
    fetch_to_write((const char *)own);
    if (!slot_bytes)
        fetch_to_write((const char *)own + CACHE_LINE);
    for (size_t line = 0; left->likely_next_slot && line < slot_bytes; line += CACHE_LINE)
        fetch_to_write(left->likely_next_slot + line);
}

static inline atomic_int *node_team_futex(const node_team *team, int local_rank)
{
    return &pool_front(team->pool, team->headers[local_rank]->owner)->futex;
}

#endif
