/* The shared-memory protocol of a team on one node.
 *
 * Each rank has an area with a ring of RING_UNITS units, each with a cell (a signal and a note) and
 * a stretch of slot memory. All ranks cut the ring into the same sequence of frames, so a position
 * counted in units since the start names a frame to all of them. A rank publishes how far it has
 * left the ring behind, and nobody writes to a frame until all have left the one a lap before it.
 * A signal holds its frame's position, so it needs no reset, and 48 bits of it do not run out. */
#ifndef TRANSPORT_FRAMES_H
#define TRANSPORT_FRAMES_H

#include "support/basics.h"

#include <stdatomic.h>

/* Processors fetch cache lines in pairs, so what different ranks write lies this far apart. */
enum { CELL_BYTES = 128, RING_UNITS = 64, STAGE_BITS = 16, WARM_SLOT_BYTES = 512 };

typedef struct cell {
    _Alignas(CELL_BYTES) _Atomic uint64_t signal; /* publishes what its owner wrote before */
    _Alignas(16) char note[CELL_BYTES - 16];
} cell;

typedef struct area {
    _Alignas(CELL_BYTES) _Atomic uint64_t left; /* its owner is done with all frames before this */
    _Alignas(CELL_BYTES) atomic_int bell;  /* set by a rank that sleeps until its owner signals */
    _Alignas(CELL_BYTES) atomic_int users; /* ranks that have not yet given the team up */
    cell cells[RING_UNITS];
    _Alignas(4096) char ring[];
} area;

/* One rank's view of the rings. */
typedef struct frames {
    area **areas; /* by local rank; NULL for a team without shared memory */
    area *mine;
    int count;
    int unit_bits;
    uint64_t next;
    uint64_t all_left; /* as last seen */
} frames;

typedef struct frame {
    uint64_t start, end;
} frame;

/* Takes an area that has no users, and clears it. */
bool area_claim(area *free, int users);
/* Gives up this rank's use of all the areas. */
void frames_abandon(frames *ring);
/* Looks at how far all ranks have come. */
void frames_look_back(frames *ring);
void bell_ring(atomic_int *bell);
/* Until the bell rings, or the time is up. The bell may be NULL. */
void bell_sleep(atomic_int *bell, double seconds);

/* A frame takes at most half the ring, so that it never waits for itself. */
static inline size_t frames_slot_limit(const frames *ring)
{
    return ring->areas ? (size_t)RING_UNITS / 2 << ring->unit_bits : 0;
}

static inline frame frame_next(frames *ring, size_t slot_bytes)
{
    uint64_t units = slot_bytes ? ((slot_bytes - 1) >> ring->unit_bits) + 1 : 1, start = ring->next;
    if (start % RING_UNITS + units > RING_UNITS)
        start += RING_UNITS - start % RING_UNITS;
    ring->next = start + units;
    return (frame){start, ring->next};
}

static inline bool frame_is_free(const frames *ring, frame wanted)
{
    return wanted.end <= ring->all_left + RING_UNITS;
}

/* Offsets into every rank's area. */
static inline size_t frame_slot_offset(const frames *ring, frame open)
{
    return offsetof(area, ring) + ((size_t)(open.start % RING_UNITS) << ring->unit_bits);
}

static inline size_t frame_note_offset(frame open)
{
    return offsetof(area, cells) + open.start % RING_UNITS * sizeof(cell) + offsetof(cell, note);
}

static inline void frame_signal(const frames *ring, frame open, int stage)
{
    atomic_store_explicit(&ring->mine->cells[open.start % RING_UNITS].signal,
                          open.start << STAGE_BITS | (uint64_t)stage, memory_order_release);
    /* No fence: a sleeper that is missed here wakes by its timer. */
    if (atomic_load_explicit(&ring->mine->bell, memory_order_relaxed))
        bell_ring(&ring->mine->bell);
}

static inline bool frame_signalled(const frames *ring, frame open, int local_rank, int stage)
{
    const cell *theirs = &ring->areas[local_rank]->cells[open.start % RING_UNITS];
    return atomic_load_explicit(&theirs->signal, memory_order_acquire) >=
           (open.start << STAGE_BITS | (uint64_t)stage);
}

/* Frames are left in their order. */
static inline void frame_leave(const frames *ring, frame open)
{
    atomic_store_explicit(&ring->mine->left, open.end, memory_order_release);
}

static inline void fetch_to_write(const char *line)
{
#ifdef __x86_64__
    /* The builtin would need a compiler flag. Processors without it take this as no operation. */
    __asm__ volatile("prefetchw %0" : : "m"(*line));
#else
    __builtin_prefetch(line, 1);
#endif
}

/* Wins back from their last readers the lines that the next frame writes, if it is like the last
 * one. Its stores then need not wait for that. */
static inline void frame_warm_next(const frames *ring, size_t slot_bytes)
{
    frame next = {ring->next};
    const char *own = (const char *)ring->mine, *note = own + frame_note_offset(next);
    fetch_to_write(note);
    if (!slot_bytes)
        fetch_to_write(note + CACHE_LINE);
    for (size_t line = 0; slot_bytes <= WARM_SLOT_BYTES && line < slot_bytes; line += CACHE_LINE)
        fetch_to_write(own + frame_slot_offset(ring, next) + line);
}

#endif
