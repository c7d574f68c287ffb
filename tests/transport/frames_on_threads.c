/* Drives transport/shared_memory with threads for ranks, and plain data in the notes and slots.
 * ThreadSanitizer goes by the C11 orders and not by the processor, so it reports on x86 an order
 * that is too weak for Arm. Nothing else may order the threads while they use a team. */
#include "transport/shared_memory/inbox.h"
#include "transport/shared_memory/leases.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WRITER, READER, RANKS, FRAMES = 3 * SHORT_RING_CELLS };
/* Its arena holds two of the longest slots. */
#define SHARE (64 * KIB)
#define LONGEST (16 * KIB)

static pool pools[RANKS];
static memory_manager memory_managers[RANKS];
static node_team *teams[2][RANKS];
/* Makes threads take turns, without ordering their memory. */
static atomic_int turn;

static void require(bool condition, const char *fault)
{
    if (!condition) {
        fprintf(stderr, "%s\n", fault);
        exit(1);
    }
}

static void await_turn(int wanted)
{
    while (atomic_load_explicit(&turn, memory_order_relaxed) != wanted)
        sched_yield();
}

static void pass_turn(void)
{
    atomic_fetch_add_explicit(&turn, 1, memory_order_relaxed);
}

static void write_frame(node_team *team, uint64_t position, size_t bytes, const rank_set *readers)
{
    frame open;
    frame_locate(team, SHORT_RING, position, &open);
    /* The last of a share goes only to calls that all members have entered. */
    for (int rank = 0; rank < RANKS; rank++)
        atomic_store_explicit(&team->headers[rank]->entered[SHORT_RING], (uint32_t)position + 1,
                              memory_order_relaxed);
    for (opening outcome; (outcome = frame_open(team, &open, bytes, readers, position, false,
                                                false)) != FRAME_IS_OPEN;
         sched_yield())
        require(outcome == FRAME_MUST_WAIT, "no memory");
    *(uint64_t *)(bytes ? open.slot : open.cell->note) = team->identity + position;
    frame_signal(team, &open, 1, 0);
    frame_leave(team, &open);
}

static void read_frame(node_team *team, uint64_t position, size_t bytes)
{
    frame open;
    frame_locate(team, SHORT_RING, position, &open);
    const cell *theirs;
    while (!(theirs = frame_cell(team, &open, WRITER)) || !cell_has_reached(theirs, &open, 1))
        sched_yield();
    require(*(const uint64_t *)(bytes ? cell_slot(team, theirs) : theirs->note) ==
                team->identity + position,
            "wrong data");
    frame_leave(team, &open);
}

/* No signal leads back to the writer: only `left` does. */
static void *broadcast(void *rank)
{
    static const size_t sizes[] = {0, 0, 512, 2 * KIB, 0, 8 * KIB};
    int me = *(int *)rank;
    for (uint64_t position = 0; position < FRAMES; position++) {
        size_t bytes = sizes[position % LENGTH(sizes)];
        if (me == WRITER)
            write_frame(teams[0][me], position, bytes, &ALL_RANKS);
        else
            read_frame(teams[0][me], position, bytes);
    }
    return NULL;
}

/* The slot passes to another team, ordered by `closings` alone. */
static void *close_and_reuse(void *rank)
{
    if (*(int *)rank == READER) {
        read_frame(teams[0][READER], 0, LONGEST);
        node_team_close(teams[0][READER], false);
        pass_turn();
        return NULL;
    }
    write_frame(teams[0][WRITER], 0, LONGEST, &ALL_RANKS);
    node_team_close(teams[0][WRITER], false);
    await_turn(1);
    /* A new team frees those that are closed. */
    require(node_team_create(&memory_managers[WRITER], RANKS, &(pool_handle){0}), "no memory");
    write_frame(teams[1][WRITER], 0, LONGEST, &ALL_RANKS);
    return NULL;
}

/* Two threads of one rank, of which the second takes the first one's slots. Nobody reads them. */
static void *take_from_another_thread(void *thread)
{
    int me = *(int *)thread;
    await_turn(me);
    for (uint64_t position = 0; position < 2; position++)
        write_frame(teams[me][WRITER], position, LONGEST, &(rank_set){0});
    pass_turn();
    return NULL;
}

/* The reader starts when the writer is through, so most frames lie in the spill ring. */
static void *run_ahead(void *rank)
{
    int me = *(int *)rank;
    await_turn(me);
    for (uint64_t position = 0; position < FRAMES; position++)
        if (me == WRITER)
            write_frame(teams[0][me], position, 0, &ALL_RANKS);
        else
            read_frame(teams[0][me], position, 0);
    pass_turn();
    return NULL;
}

static void *send_letters(void *rank)
{
    const pool *shared = &pools[*(int *)rank];
    uint32_t read = 0, number;
    for (uint64_t tag = 0; tag < 3 * (uint64_t)INBOX_LETTERS; tag++) {
        if (shared->local_rank == WRITER) {
            letter *blank;
            while (!(blank = inbox_claim(shared, READER, &read, &number)))
                sched_yield();
            blank->tag = tag;
            letter_publish(blank, number);
        } else {
            while (!inbox_oldest(shared))
                sched_yield();
            require(inbox_oldest(shared)->tag == tag, "wrong letter");
            inbox_drop_oldest(shared);
        }
    }
    return NULL;
}

static void make_team(node_team **team, uint64_t identity)
{
    pool_handle headers[RANKS];
    for (int rank = 0; rank < RANKS; rank++)
        require((team[rank] = node_team_create(&memory_managers[rank], RANKS, &headers[rank])),
                "no memory");
    for (int rank = 0; rank < RANKS; rank++) {
        team[rank]->identity = identity;
        for (int other = 0; other < RANKS; other++)
            node_team_set_member(team[rank], other, headers[other]);
    }
}

static void play(void *(*script)(void *), size_t share)
{
    int file = pool_file_create(), numbers[RANKS] = {0, 1};
    for (int rank = 0; rank < RANKS; rank++) {
        require(pool_attach(&pools[rank], file, RANKS * share, rank, RANKS, -1) == COLL_OK,
                "no pool");
        /* The sanitizer knows memory by its address, so all must use one mapping. */
        pools[rank].memory = pools[0].memory;
        require(memory_manager_open(&memory_managers[rank], &pools[rank]), "no memory");
    }
    for (size_t i = 0; i < LENGTH(teams); i++)
        make_team(teams[i], hash_word(1, i));
    turn = 0;
    pthread_t threads[RANKS];
    for (int i = 0; i < RANKS; i++)
        pthread_create(&threads[i], NULL, script, &numbers[i]);
    for (int i = 0; i < RANKS; i++)
        pthread_join(threads[i], NULL);
}

int main(void)
{
    play(broadcast, SHARE);
    play(close_and_reuse, SHARE);
    play(take_from_another_thread, SHARE);
    play(run_ahead, pool_usual_bytes(1));
    play(send_letters, pool_usual_bytes(1));
    return 0;
}
