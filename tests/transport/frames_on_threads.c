/* Drives transport/shared_memory with threads for ranks, and plain data in the notes and slots.
 * ThreadSanitizer goes by the C11 orders and not by the processor, so it reports on x86 an order
 * that is too weak for Arm. Nothing else may order the threads while they use a team. */
#include "transport/shared_memory/leases.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each rank has two threads, with teams of their own, which take memory from each other. */
enum { RANKS = 2, THREADS = 2, TEAMS = 12, FRAMES = 3 * SHORT_RING_CELLS };
#define SHARE (64 * KIB)

static pool pools[RANKS];
static lender lenders[RANKS];
static pool_handle headers[THREADS][TEAMS][RANKS];
static pthread_barrier_t introductions[THREADS];

static void require(bool condition, const char *fault)
{
    if (!condition) {
        fprintf(stderr, "%s\n", fault);
        exit(1);
    }
}

static void publish(node_team *team, frame *open, const frame_needs *needs, uint64_t value)
{
    for (opening outcome; (outcome = frame_open(team, open, needs)) != FRAME_IS_OPEN; sched_yield())
        require(outcome == FRAME_MUST_WAIT, "no memory");
    *(uint64_t *)(needs->slot_bytes ? open->slot : open->cell->note) = value;
    frame_signal(team, open, 1, 0);
}

static void expect(const node_team *team, const frame *open, size_t bytes, int root, uint64_t value)
{
    const cell *theirs;
    while (!(theirs = frame_cell(team, open, root)) || !cell_has_reached(theirs, open, 1)) {
        require(pool_catch_up(team->pool), "no memory");
        sched_yield();
    }
    require(pool_catch_up(team->pool), "no memory");
    require(*(const uint64_t *)(bytes ? cell_slot(team, theirs) : theirs->note) == value,
            "wrong data");
}

/* Broadcasts, since no signal leads back to their root: only `left` and `closings` do. */
static void use_team(node_team *team, int me, int root)
{
    static const size_t sizes[] = {0, 0, 512, 2 * KIB, 0, 8 * KIB};
    for (uint64_t call = 1; call <= FRAMES; call++) {
        frame open;
        uint64_t position;
        int ring = frames_reserve(team, 1, &position);
        frame_locate(team, ring, position, &open);
        frame_needs needs = {sizes[call % LENGTH(sizes)], &ALL_RANKS, call};
        if (me == root)
            publish(team, &open, &needs, team->identity + call);
        else
            expect(team, &open, needs.slot_bytes, root, team->identity + call);
        frame_leave(team, &open);
    }
}

static void *run_thread(void *number)
{
    int me = *(int *)number % RANKS, thread = *(int *)number / RANKS;
    node_team *team = node_team_create(&lenders[me], RANKS, &headers[thread][0][me]);
    for (int i = 0; i < TEAMS; i++) {
        require(team, "no memory");
        pthread_barrier_wait(&introductions[thread]);
        require(pool_catch_up(team->pool), "no memory");
        team->identity = hash_word(1, (uint64_t)thread * TEAMS + (uint64_t)i);
        for (int rank = 0; rank < RANKS; rank++)
            node_team_set_member(team, rank, headers[thread][i][rank]);
        use_team(team, me, i / 2 % RANKS);
        /* The root lets its reader close first, and then finds its memory free. */
        if (me == i / 2 % RANKS)
            usleep(2000);
        node_team_close(team, false);
        if (i + 1 < TEAMS)
            team = node_team_create(&lenders[me], RANKS, &headers[thread][i + 1][me]);
    }
    return NULL;
}

int main(void)
{
    int file = pool_file_create(), numbers[RANKS * THREADS];
    pthread_t threads[RANKS * THREADS];
    for (int rank = 0; rank < RANKS; rank++)
        require(pool_attach(&pools[rank], getpid(), file, RANKS * SHARE, rank, RANKS, -1) ==
                    COLL_OK,
                "no pool");
    for (int rank = 0; rank < RANKS; rank++) {
        /* The sanitizer knows memory by its address, so all must use one mapping. */
        pools[rank].memory = pools[0].memory;
        require(lender_open(&lenders[rank], &pools[rank]), "no memory");
    }
    for (int i = 0; i < THREADS; i++)
        pthread_barrier_init(&introductions[i], NULL, RANKS);
    for (int i = 0; i < RANKS * THREADS; i++) {
        numbers[i] = i;
        pthread_create(&threads[i], NULL, run_thread, &numbers[i]);
    }
    for (int i = 0; i < RANKS * THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
