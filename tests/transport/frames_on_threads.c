/* Drives transport/frames.h with a thread for each rank, and plain data in the slots.
 * ThreadSanitizer goes by the C11 orders and not by the processor, so it reports on x86 an order
 * that is too weak for Arm. Nothing else may order the threads while they use a team. */
#include "transport/frames.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS = 3, TEAMS = 8, FRAMES = 3 * RING_UNITS, UNIT_BITS = 3, ROOT = 0 };

static area *areas[RANKS];
static pthread_barrier_t trade_of_offers;

static uint64_t *slot(const frames *ring, frame open, int owner)
{
    return (uint64_t *)((char *)areas[owner] + frame_slot_offset(ring, open));
}

static void publish(frames *ring, frame open, int me, uint64_t value)
{
    for (; !frame_is_free(ring, open); frames_look_back(ring))
        sched_yield();
    for (uint64_t unit = 0; unit < open.end - open.start; unit++)
        slot(ring, open, me)[unit] = value;
    frame_signal(ring, open, 1);
}

static void expect(const frames *ring, frame open, int owner, uint64_t value)
{
    while (!frame_signalled(ring, open, owner, 1))
        sched_yield();
    for (uint64_t unit = 0; unit < open.end - open.start; unit++)
        if (slot(ring, open, owner)[unit] != value) {
            fputs("wrong data\n", stderr);
            exit(1);
        }
}

/* Broadcasts, since no signal leads back to their root: only `left` and `users` do. */
static void use_team(int me, int team)
{
    frames ring = {.areas = areas, .mine = areas[me], .count = RANKS, .unit_bits = UNIT_BITS};
    for (int i = 0; i < FRAMES; i++) {
        frame open =
            frame_next(&ring, i % 16 ? (size_t)(1 + i % 3) << UNIT_BITS : frames_slot_limit(&ring));
        uint64_t value = (uint64_t)team * FRAMES + (uint64_t)i;
        if (me == ROOT)
            publish(&ring, open, me, value);
        else
            expect(&ring, open, ROOT, value);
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
        memset(areas[me]->ring, 0, RING_UNITS << UNIT_BITS);
        pthread_barrier_wait(&trade_of_offers);
        use_team(me, team);
    }
    return NULL;
}

int main(void)
{
    size_t bytes = round_up(sizeof(area) + (RING_UNITS << UNIT_BITS), _Alignof(area));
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
