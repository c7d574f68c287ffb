/* The shared-memory protocol of a team on one node.
 *
 * Each rank has an area with a ring of RING_UNITS units, each with a cell (a signal and a note) and
 * a stretch of slot memory on each of the area's tracks. All ranks cut the ring into the same
 * sequence of frames, so a position counted in units since the start names a frame to all of them.
 * A rank publishes how far it has left the ring behind, and nobody writes to a frame until all have
 * left the one a lap before it. A signal holds its frame's position, so it needs no reset, and 48
 * bits of it do not run out. */
#ifndef TRANSPORT_SHARED_MEMORY_FRAMES_H
#define TRANSPORT_SHARED_MEMORY_FRAMES_H

#include "support/basics.h"

#include <stdatomic.h>

/* Processors fetch cache lines in pairs, so what different ranks write lies this far apart. */
enum { CELL_BYTES = 128, RING_UNITS = 64, STAGE_BITS = 16 };

/* An area has the track of its size, and the narrower ones. A frame lies on the narrowest that
 * suits it, so that short calls go round in little memory, which stays in the caches. */
typedef enum area_size { SMALL_AREA, LARGE_AREA, HUGE_AREA, AREA_SIZES } area_size;

typedef struct track {
    int unit_bits;
    size_t offset;
} track;

static const track tracks[AREA_SIZES] = {{9, 0}, {13, 32 * KIB}, {15, (32 + 512) * KIB}};

typedef struct cell {
    _Alignas(CELL_BYTES) _Atomic uint64_t signal; /* publishes what its owner wrote before */
    _Atomic uint64_t digest;                      /* of the calls that its owner has made */
    _Alignas(16) char note[CELL_BYTES - 16];
} cell;

typedef struct area {
    _Alignas(CELL_BYTES) _Atomic uint64_t left; /* its owner is done with all frames before this */
    atomic_bool copying; /* its owner is reading or writing another rank's private memory */
    _Alignas(CELL_BYTES) atomic_int futex; /* set by a rank that sleeps until its owner signals */
    _Alignas(CELL_BYTES) atomic_int users; /* ranks that have not yet given the team up */
    atomic_bool closed; /* its owner's call has failed, so its buffers are the program's again */
    cell cells[RING_UNITS];
    _Alignas(4096) char ring[];
} area;

/* One rank's view of the rings. */
typedef struct frames {
    area **areas; /* by local rank; NULL for a team without shared memory */
    area *mine;
    int count;
    area_size size;
    uint64_t next;
    uint64_t all_left; /* as last seen */
} frames;

typedef struct frame {
    uint64_t start, end;
    size_t slot_offset; /* into every rank's area */
} frame;

/* Takes an area that has no users, and clears it. */
bool area_claim(area *free, int users);
/* Gives up this rank's use of all the areas. */
void frames_abandon(frames *ring);
/* Looks at how far all ranks have come. */
void frames_look_back(frames *ring);
void futex_wake(atomic_int *futex);
/* Until the futex rings, or the time is up. The futex may be NULL. */
void futex_sleep(atomic_int *futex, double seconds);

static inline size_t track_bytes(area_size size)
{
    return (size_t)RING_UNITS << tracks[size].unit_bits;
}

static inline size_t area_bytes(area_size size)
{
    return sizeof(area) + tracks[size].offset + track_bytes(size);
}

/* A frame takes at most half the ring, so that it never waits for itself. */
static inline size_t frames_slot_limit(const frames *ring)
{
    return ring->areas ? track_bytes(ring->size) / 2 : 0;
}

static inline size_t slot_offset_at(area_size size, uint64_t position)
{
    return offsetof(area, ring) + tracks[size].offset +
           ((size_t)(position % RING_UNITS) << tracks[size].unit_bits);
}

static inline bool fits_one_small_unit(size_t slot_bytes)
{
    return slot_bytes <= track_bytes(SMALL_AREA) / RING_UNITS;
}

static inline frame frame_next(frames *ring, size_t slot_bytes)
{
    uint64_t start = ring->next;
    if (fits_one_small_unit(slot_bytes))
        return (frame){start, ++ring->next, slot_offset_at(SMALL_AREA, start)};
    area_size size = ring->size == HUGE_AREA && slot_bytes <= track_bytes(LARGE_AREA) / 2
                         ? LARGE_AREA
                         : ring->size;
    uint64_t units = ((slot_bytes - 1) >> tracks[size].unit_bits) + 1;
    /* With an odd number of frames a lap, calls that take turns meet each other's memory. */
    if (start % RING_UNITS + units + (units < RING_UNITS / 2) > RING_UNITS)
        start += RING_UNITS - start % RING_UNITS;
    ring->next = start + units;
    return (frame){start, ring->next, slot_offset_at(size, start)};
}

/* A line that a core has read from another's cache is cheap for it to write, and dear for the
 * other. So two ranks alone on a node trade their slots with each lap. Returns 1 on laps where they
 * have. */
static inline int frame_trade(const frames *ring, frame open)
{
    return ring->count == 2 && open.slot_offset >= slot_offset_at(LARGE_AREA, 0)
               ? (int)(open.start / RING_UNITS % 2)
               : 0;
}

static inline bool frame_is_free(const frames *ring, frame wanted)
{
    return wanted.end <= ring->all_left + RING_UNITS;
}

static inline size_t frame_note_offset(frame open)
{
    return offsetof(area, cells) + open.start % RING_UNITS * sizeof(cell) + offsetof(cell, note);
}

static inline void frame_signal(const frames *ring, frame open, int stage, uint64_t digest)
{
    cell *own = &ring->mine->cells[open.start % RING_UNITS];
    atomic_store_explicit(&own->digest, digest, memory_order_relaxed);
    atomic_store_explicit(&own->signal, open.start << STAGE_BITS | (uint64_t)stage,
                          memory_order_release);
    /* No fence: a sleeper that is missed here wakes by its timer. */
    if (atomic_load_explicit(&ring->mine->futex, memory_order_relaxed))
        futex_wake(&ring->mine->futex);
}

static inline bool frame_signalled(const frames *ring, frame open, int local_rank, int stage)
{
    const cell *theirs = &ring->areas[local_rank]->cells[open.start % RING_UNITS];
    return atomic_load_explicit(&theirs->signal, memory_order_acquire) >=
           (open.start << STAGE_BITS | (uint64_t)stage);
}

/* Once that rank has signalled. */
static inline uint64_t frame_digest(const frames *ring, frame open, int local_rank)
{
    return atomic_load_explicit(&ring->areas[local_rank]->cells[open.start % RING_UNITS].digest,
                                memory_order_relaxed);
}

/* If so, all its signals in the frame can be seen. */
static inline bool frame_is_left_by(const frames *ring, frame open, int local_rank)
{
    return ring->areas[local_rank]->left >= open.end;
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
    const char *own = (const char *)ring->mine,
               *note = own + frame_note_offset((frame){ring->next});
    fetch_to_write(note);
    if (!slot_bytes)
        fetch_to_write(note + CACHE_LINE);
    for (size_t line = 0; fits_one_small_unit(slot_bytes) && line < slot_bytes; line += CACHE_LINE)
        fetch_to_write(own + slot_offset_at(SMALL_AREA, ring->next) + line);
}

#endif
