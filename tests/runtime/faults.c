/* Jobs that go wrong in some way, and what their calls then return. usage: faults NAME
 * A rank prints its status and message; the tests read them. */
#include "harness/expect.h"
#include "harness/outage.h"

#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum { COUNT = 100, UNTOUCHED = -1 };

static coll_team *world;
static int rank;
static int64_t in[COUNT], out[COUNT];

static coll_status sum(coll_team *team)
{
    return coll_allreduce(team, in, out, 1, COLL_INT64, COLL_SUM);
}

static coll_status other_root(void)
{
    return coll_bcast(world, out, COUNT, COLL_INT64, rank == 3);
}

static coll_status other_collective(void)
{
    return rank == 1 ? coll_barrier(world) : sum(world);
}

static coll_status other_size(void)
{
    coll_request *request;
    coll_status status = coll_iallgather(world, in, out, rank == 2 ? 3 : 2, COLL_INT64, &request);
    return status == COLL_OK ? coll_wait(&request) : status;
}

static coll_status other_type_and_op(void)
{
    return coll_allreduce(world, in, out, 1, rank == 1 ? COLL_DOUBLE : COLL_INT64,
                          rank == 2 ? COLL_MAX : COLL_SUM);
}

static coll_status other_block(void)
{
    const size_t counts[] = {1, 1, 1, 1}, offsets[] = {0, 10, 20, 30};
    return coll_gatherv(world, in, rank == 2 ? 4 : 1, out, counts, offsets, COLL_INT64, 1);
}

static coll_status finishes_early(void)
{
    return rank == 3 ? COLL_OK : sum(world);
}

static coll_status never_comes(void)
{
    while (rank == 2)
        pause();
    return sum(world);
}

static coll_status waits_elsewhere(void)
{
    coll_team *pair;
    MUST(coll_team_split(world, rank / 2, 0, &pair));
    coll_status status = rank == 3 ? coll_barrier(pair) : sum(world);
    MUST(coll_team_free(pair));
    return status;
}

static coll_status is_stopped(void)
{
    if (rank == 2)
        raise(SIGSTOP);
    return sum(world);
}

/* With a timeout of 1 s, the other ranks answer rank 0 one by one, 1.5 s apart. */
static coll_status answers_trickle_in(void)
{
    if (rank == 0)
        return sum(world);
    pid_t waker = fork();
    EXPECT(waker >= 0);
    if (waker == 0) {
        usleep(1000000 + 1500000 * (useconds_t)rank);
        _Exit(kill(getppid(), SIGCONT));
    }
    raise(SIGSTOP);
    for (;;)
        pause();
}

static coll_status sums_until_it_fails(void)
{
    static int64_t sums[OUTAGE_MOST_ELEMENTS];
    coll_status status = COLL_OK;
    for (int round = 0; status == COLL_OK; round++) {
        size_t count = outage_fill(sums, round, rank);
        coll_request *request = NULL;
        status = round % 2 ? coll_allreduce(world, COLL_IN_PLACE, sums, count, COLL_INT64, COLL_SUM)
                           : coll_iallreduce(world, COLL_IN_PLACE, sums, count, COLL_INT64,
                                             COLL_SUM, &request);
        if (status == COLL_OK)
            status = coll_wait(&request);
        EXPECT(status != COLL_OK || outage_sums_are_right(sums, round, coll_team_size(world)));
    }
    printf("rank %d: status %d: %s\n", rank, status, coll_error_message());
    EXPECT(sum(world) == status);
    outage_await_the_others(rank);
    EXPECT(coll_finalize() == COLL_ERROR_PEER);
    _Exit(0);
}

/* Not a fault of the program's: the report is to name the slow rank. */
static coll_status is_always_late(void)
{
    for (int i = 0; i < 8; i++) {
        usleep(rank == 2 ? 500000 : 0);
        MUST(coll_barrier(world));
    }
    return COLL_OK;
}

/* Nor is this: ranks may free a team, and finish, when they like. */
static coll_status frees_late(void)
{
    coll_team *copy;
    MUST(coll_team_dup(world, &copy));
    MUST(coll_barrier(copy));
    sleep(rank == 1 ? 5 : 0);
    return coll_team_free(copy);
}

/* Nor this: rank 1 is late until the test creates a file. */
static coll_status comes_on_cue(void)
{
    EXPECT(outage_leave_note("rank", rank));
    while (rank == 1 && access("/run/cue", F_OK) != 0)
        usleep(10000);
    return sum(world);
}

/* This program links libcoll.so, and so UCX, which takes signals as it loads. */
static coll_status keeps_its_signals(void)
{
    const int taken[] = {SIGHUP, SIGILL, SIGBUS, SIGFPE, SIGSEGV};
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++) {
        struct sigaction now;
        EXPECT(sigaction(taken[i], NULL, &now) == 0 && now.sa_handler == SIG_DFL);
    }
    return COLL_OK;
}

int main(int argc, char **argv)
{
#define FAULT(name)                                                                                \
    {                                                                                              \
#name, name                                                                                \
    }
    static const struct {
        const char *name;
        coll_status (*run)(void);
    } faults[] = {FAULT(other_root),        FAULT(other_collective),  FAULT(other_size),
                  FAULT(other_type_and_op), FAULT(other_block),       FAULT(never_comes),
                  FAULT(waits_elsewhere),   FAULT(is_stopped),        FAULT(is_always_late),
                  FAULT(frees_late),        FAULT(keeps_its_signals), FAULT(sums_until_it_fails),
                  FAULT(comes_on_cue),      FAULT(finishes_early),    FAULT(answers_trickle_in)};
    const size_t count = sizeof faults / sizeof *faults;
    size_t found = 0;
    while (argc == 2 && found < count && strcmp(faults[found].name, argv[1]) != 0)
        found++;
    EXPECT(argc == 2 && found < count);
    MUST(coll_init(&world));
    rank = coll_team_rank(world);
    MUST(sum(world));
    for (int i = 0; i < COUNT; i++)
        out[i] = UNTOUCHED - rank;

    coll_status status = faults[found].run();
    for (int i = 0; status == COLL_ERROR_MISMATCH && getenv("COLL_CHECK") && i < COUNT; i++)
        EXPECT(out[i] == UNTOUCHED - rank);
    if (status == COLL_OK)
        return coll_finalize();
    printf("status %d: %s\n", status, coll_error_message());
    fflush(stdout);
    _Exit(status);
}
