/* Drives transport/shared_memory/frames.h with a thread for each rank, and plain data in the slots.
 * ThreadSanitizer goes by the C11 orders and not by the processor, so it reports on x86 an order
 * that is too weak for Arm. Nothing else may order the threads while they use a team. */
#include "transport/shared_memory/frames.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS = 3, TEAMS = 8, FRAMES = 3 * RING_UNITS, ROOT = 0 };

static area *areas[RANKS];
static pthread_barrier_t trade_of_offers;

/* A word in each of the frame's units. */
static uint64_t *word(frame open, size_t bytes, int owner, uint64_t unit)
{
    return (uint64_t *)((char *)areas[owner] + open.slot_offset +
                        unit * (bytes / (open.end - open.start)));
}

static void publish(frames *ring, frame open, size_t bytes, int me, uint64_t value)
{
    for (; !frame_is_free(ring, open); frames_look_back(ring))
        sched_yield();
    for (uint64_t unit = 0; unit < open.end - open.start; unit++)
        *word(open, bytes, me, unit) = value;
    frame_signal(ring, open, 1, 0);
}

static void expect(const frames *ring, frame open, size_t bytes, int owner, uint64_t value)
{
    while (!frame_signalled(ring, open, owner, 1))
        sched_yield();
    for (uint64_t unit = 0; unit < open.end - open.start; unit++)
        if (*word(open, bytes, owner, unit) != value) {
            fputs("wrong data\n", stderr);
            exit(1);
        }
}

/* Broadcasts, since no signal leads back to their root: only `left` and `users` do. */
static void use_team(int me, int team)
{
    frames ring = {.areas = areas, .mine = areas[me], .count = RANKS, .size = HUGE_AREA};
    for (int i = 0; i < FRAMES; i++) {
        size_t bytes = i % 16 == 0  ? frames_slot_limit(&ring)
                       : i % 4 == 0 ? 512
                                    : (size_t)(i % 4) << tracks[LARGE_AREA].unit_bits;
        frame open = frame_next(&ring, bytes);
        uint64_t value = (uint64_t)team * FRAMES + (uint64_t)i;
        if (me == ROOT)
            publish(&ring, open, bytes, me, value);
        else
            expect(&ring, open, bytes, ROOT, value);
        frame_leave(&ring, open);
    }
    frames_abandon(&ring);
}

static void *run_rank(void *rank)
{
    int me = *(int *)rank;
    for (int team = 0; team < TEAMS; team++) {
        while (!area_claim(areas[me], RANKS))
            sched_yield();
        /* The area's next team may have other members, so the claim alone must make it free. */
        memset(areas[me]->ring, 0, area_bytes(LARGE_AREA) - sizeof(area));
        pthread_barrier_wait(&trade_of_offers);
        use_team(me, team);
    }
    return NULL;
}

int main(void)
{
    size_t bytes = area_bytes(HUGE_AREA);
    pthread_t threads[RANKS];
    int ranks[RANKS];
    pthread_barrier_init(&trade_of_offers, NULL, RANKS);
    for (int rank = 0; rank < RANKS; rank++)
        areas[rank] = memset(aligned_alloc(_Alignof(area), bytes), 0, bytes);
    for (int rank = 0; rank < RANKS; rank++) {
        ranks[rank] = rank;
        pthread_create(&threads[rank], NULL, run_rank, &ranks[rank]);
    }
    for (int rank = 0; rank < RANKS; rank++)
        pthread_join(threads[rank], NULL);
    return 0;
}
