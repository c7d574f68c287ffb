/* What a rank does while it waits in libcoll, as the observer module sees it. For two ranks. */
#include "mpi/cases/cases.h"
#include "mpi/modules/observer.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#pragma weak observed_in_this_thread

/* Longer than a rank that may sleep stays awake. */
#define LONG_WAIT 10e-3
/* Only there to end a wait in which the expected thing never happens. */
#define HOPELESS_WAIT 20.0

typedef enum way {
    BLOCKING,
    WAIT,
    WAITALL,
    WAITANY,
    WAITSOME,
    TEST,
    PEEK,
    TESTALL,
    TESTANY,
    TESTSOME,
    WAYS
} way;

static observed *start_counting(void)
{
    CHECK(observed_in_this_thread);
    observed *counts = observed_in_this_thread();
    *counts = (observed){0};
    return counts;
}

/* Returns whether the last of the requests is complete. */
static bool try_to_complete(way how, int count, MPI_Request *requests)
{
    int flag = true, found, index;
    MPI_Request *last = &requests[count - 1];
    if (how == WAIT)
        MPI_Wait(last, MPI_STATUS_IGNORE);
    else if (how == WAITALL)
        MPI_Waitall(count, requests, no_statuses);
    else if (how == WAITANY)
        MPI_Waitany(count, requests, &index, MPI_STATUS_IGNORE);
    else if (how == WAITSOME)
        MPI_Waitsome(count, requests, &found, &index, no_statuses);
    else if (how == TEST)
        MPI_Test(last, &flag, MPI_STATUS_IGNORE);
    else if (how == PEEK)
        MPI_Request_get_status(*last, &flag, MPI_STATUS_IGNORE);
    else if (how == TESTALL)
        MPI_Testall(count, requests, &flag, no_statuses);
    else if (how == TESTANY)
        MPI_Testany(count, requests, &index, &flag, MPI_STATUS_IGNORE);
    else
        MPI_Testsome(count, requests, &flag, &index, no_statuses);
    return flag;
}

/* The lists also have an inactive request of the host's, for which the host polls nothing. */
static void sum_in(way how, MPI_Comm comm)
{
    if (how == BLOCKING) {
        check_sum(comm, 0);
        return;
    }
    int value = 1, members;
    MPI_Request requests[2];
    MPI_Recv_init(NULL, 0, MPI_INT, 0, 0, comm, &requests[0]);
    MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, comm, &requests[1]);
    for (long failed = 1, before = observed_in_this_thread()->polls;
         !try_to_complete(how, 2, requests); failed++)
        CHECK(how >= TEST && observed_in_this_thread()->polls - before >= failed);
    if (how == PEEK)
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    MPI_Request_free(&requests[0]);
    MPI_Comm_size(comm, &members);
    CHECK(value == members && requests[1] == MPI_REQUEST_NULL);
}

static struct {
    bool needs_yields, needs_sleeps;
    double first_poll;
    observed seen;
} watched;

/* The host has a turn whenever the rank has the core, except in a wait's first rounds. */
static bool polls_keep_up(const observed *counts)
{
    return 2 * counts->polls >= counts->yields + counts->sleeps;
}

/* Lets rank 1 come once the wait has shown its habits, however slow the machine is. */
static void release_peer_when_seen_enough(void)
{
    observed *counts = observed_in_this_thread();
    if (counts->polls == 1)
        watched.first_poll = seconds_now();
    double waited = seconds_now() - watched.first_poll;
    bool enough = waited > LONG_WAIT && counts->polls >= 16 && polls_keep_up(counts) &&
                  (!watched.needs_yields || counts->yields >= 8) &&
                  (!watched.needs_sleeps || counts->sleeps >= 2);
    if (!enough && waited < HOPELESS_WAIT)
        return;
    counts->before_poll = NULL;
    watched.seen = *counts;
    send_go(1);
}

/* Returns what rank 0 did while rank 1 was late. */
static observed watch_wait(way how, MPI_Comm comm, bool needs_yields, bool needs_sleeps)
{
    watched.needs_yields = needs_yields;
    watched.needs_sleeps = needs_sleeps;
    if (rank == 0)
        start_counting()->before_poll = release_peer_when_seen_enough;
    else
        await_go(0);
    sum_in(how, comm);
    if (rank == 0)
        fprintf(stderr, "way %d: %ld polls, %ld yields, %ld sleeps\n", how, watched.seen.polls,
                watched.seen.yields, watched.seen.sleeps);
    return watched.seen;
}

static void expect_of_every_wait(bool yields, bool sleeps)
{
    check_sum(MPI_COMM_WORLD, 0);
    for (way how = 0; how < (parameter("BLOCKING_ONLY", 0) ? WAIT : WAYS); how++) {
        /* A test returns at once. Crowding alone does not make it yield. */
        bool should_yield = yields && (how < TEST || parameter("TESTS_YIELD", 0));
        bool should_sleep = sleeps && how < TEST;
        observed seen = watch_wait(how, MPI_COMM_WORLD, should_yield, should_sleep);
        if (rank != 0)
            continue;
        CHECK((seen.sleeps > 0) == should_sleep);
        CHECK(should_sleep || (seen.yields > 0) == should_yield);
        CHECK(polls_keep_up(&seen));
    }
}

CASE(every_wait_spins)
{
    expect_of_every_wait(false, false);
}

CASE(every_wait_yields)
{
    expect_of_every_wait(true, false);
}

CASE(every_wait_sleeps)
{
    expect_of_every_wait(false, true);
}

static void *wait_beside(void *comm)
{
    check_sum(*(MPI_Comm *)comm, 0);
    return NULL;
}

/* They may share a core, and the peer may be waiting for the one that does not have it. */
CASE(threads_that_wait_at_once_take_turns)
{
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    if (rank == 0) {
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, wait_beside, &comm) == 0);
        CHECK(watch_wait(BLOCKING, MPI_COMM_WORLD, true, false).yields > 0);
        pthread_join(thread, NULL);
    } else {
        watch_wait(BLOCKING, MPI_COMM_WORLD, true, false);
        wait_beside(&comm);
    }
    MPI_Comm_free(&comm);
}

/* A program may loop on such calls until a message of the host's has gone. */
CASE(calls_that_never_wait_poll_the_host)
{
    for (way how = 0; how < WAYS; how++) {
        const observed *counts = start_counting();
        for (double start = seconds_now(); counts->polls < 10; sum_in(how, MPI_COMM_SELF))
            CHECK(seconds_now() - start < HOPELESS_WAIT);
    }
}

/* The slowest rank never waits, and its peers' messages must still move in each of its calls. */
CASE(the_last_rank_to_come_polls_the_host)
{
    for (way how = 0; how < WAYS; how++) {
        usleep(rank ? 0 : (useconds_t)(5 * LONG_WAIT * 1e6));
        const observed *counts = start_counting();
        sum_in(how, MPI_COMM_WORLD);
        CHECK(rank || counts->polls > 0);
    }
}

static void check_that_it_slept(void)
{
    CHECK(watched.seen.sleeps >= 2);
}

/* It must be the last case, and on two nodes: there, ranks wait for each other in MPI_Finalize. */
CASE(a_rank_sleeps_in_finalize)
{
    watched.needs_yields = false;
    watched.needs_sleeps = true;
    if (rank == 1) {
        await_go(0);
        return;
    }
    start_counting()->before_poll = release_peer_when_seen_enough;
    atexit(check_that_it_slept);
}

/* Rank 1 enters the collective only when rank 0's MPI library has served it. */
CASE(one_sided_calls_and_sends_reach_a_rank_that_waits)
{
    enum { DRAWS = 3, MESSAGES = 300 };
    long *counter = allocate(1, sizeof *counter), one = 1, drawn;
    MPI_Win window;
    MPI_Win_create(counter, sizeof *counter, sizeof *counter, MPI_INFO_NULL, MPI_COMM_WORLD,
                   &window);
    for (way how = 0; how < (parameter("BLOCKING_ONLY", 0) ? WAIT : WAYS); how++) {
        int values[MESSAGES] = {0};
        MPI_Request requests[MESSAGES];
        for (int i = 0; rank == 0 && i < MESSAGES; i++)
            MPI_Irecv(&values[i], 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &requests[i]);
        if (rank == 1) {
            usleep((useconds_t)(LONG_WAIT * 1e6));
            MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
            for (long i = 0; i < DRAWS; i++) {
                MPI_Fetch_and_op(&one, &drawn, MPI_LONG, 0, 0, MPI_SUM, window);
                MPI_Win_flush(0, window);
                CHECK(drawn == (long)how * DRAWS + i);
            }
            MPI_Win_unlock(0, window);
            for (int i = 0; i < MESSAGES; i++)
                (i < MESSAGES - 1 ? MPI_Send : MPI_Ssend)(&i, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        }
        const observed *counts = start_counting();
        sum_in(how, MPI_COMM_WORLD);
        CHECK(counts->sleeps == 0);
        for (int i = 0; rank == 0 && i < MESSAGES; i++) {
            MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
            CHECK(values[i] == i);
        }
    }
    MPI_Win_free(&window);
    free(counter);
}
