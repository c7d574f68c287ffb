/* What making teams, and many requests at once, cost in messages. For two ranks on two nodes. The
 * engine runs on a made-up clock, so the machine's speed does not decide which messages it holds.
 */
#include "harness/expect.h"
#include "runtime/job/job.h"
#include "runtime/made_up_ticks.h"
#include "runtime/progress/requests.h"
#include "runtime/state/team_state.h"
#include "runtime/waiting/helper.h"

#include <sched.h>

_Atomic ticks made_up_ticks = 1;

static coll_team *world;
static int rank;

static void expect_sum_works(coll_team *team)
{
    int64_t sum, one = coll_team_rank(team) + 1;
    MUST(coll_allreduce(team, &one, &sum, 1, COLL_INT64, COLL_SUM));
    EXPECT(sum == 3);
}

/* Batches of 4, 8, 16, 32 and then 64. */
static void teams_are_made_in_batches(void)
{
    coll_team *parent;
    MUST(coll_team_dup(world, &parent));
    uint64_t before = job_traffic().messages_sent;
    for (int i = 0; i < 4 + 8 + 16 + 32 + 64 + 64; i++) {
        coll_team *copy;
        coll_request *persistent;
        if (i % 2) {
            MUST(coll_team_dup(parent, &copy));
            MUST(coll_team_free(copy));
        } else {
            MUST(coll_barrier_init(parent, &persistent));
            MUST(coll_request_free(&persistent));
        }
    }
    EXPECT(job_traffic().messages_sent - before == 6);
    MUST(coll_team_free(parent));
}

static void a_new_team_has_the_plans_of_a_freed_one_of_the_same_ranks(void)
{
    for (int i = 0; i < 4; i++) {
        coll_team *part;
        MUST(coll_team_split(world, 0, i % 2 ? rank : -rank, &part));
        EXPECT(coll_team_rank(part) == (i % 2 ? rank : 1 - rank));
        EXPECT((part->cache.bytes > 0) == (i >= 2));
        expect_sum_works(part);
        MUST(coll_team_free(part));
    }
}

enum { REQUESTS = 16 };

/* Rank 1 starts its requests once rank 0 has started all. The helper thread keeps out meanwhile. */
static void start_sums(coll_team *gate, int64_t *sums, coll_request **requests)
{
    if (rank == 1)
        MUST(coll_barrier(gate));
    program_is_polling = true;
    for (int i = 0; i < REQUESTS; i++) {
        sums[i] = i + rank;
        MUST(
            coll_iallreduce(world, COLL_IN_PLACE, &sums[i], 1, COLL_INT64, COLL_SUM, &requests[i]));
    }
    if (rank == 0)
        MUST(coll_barrier(gate));
    program_is_polling = false;
}

/* Measuring and flow control add a packet now and then, so the best of some tries counts. */
static void requests_share_packets_and_finish_unattended(void)
{
    coll_team *gate;
    MUST(coll_team_dup(world, &gate));
    uint64_t fewest = UINT64_MAX;
    for (int try = 0; try < 30; try++) {
        int64_t sums[REQUESTS];
        coll_request *requests[REQUESTS];
        uint64_t before = job_shim()->packets_sent;
        start_sums(gate, sums, requests);
        while (requests_are_active())
            sched_yield();
        for (int i = 0; i < REQUESTS; i++) {
            MUST(coll_wait(&requests[i]));
            EXPECT(sums[i] == 2 * i + 1);
        }
        fewest = smaller(fewest, job_shim()->packets_sent - before);
    }
    /* The first request's, and one for the others and the barrier. */
    EXPECT(rank == 1 || fewest == 2);
    MUST(coll_team_free(gate));
}

/* The root's requests end only when their messages have left, and it makes no call meanwhile. */
static void the_helper_sends_what_is_held(void)
{
    coll_request *requests[3];
    int64_t values[] = {0, rank ? 0 : 7, rank ? 0 : 8};
    coll_team *gate;
    MUST(coll_team_dup(world, &gate));
    if (rank == 0)
        MUST(coll_ibarrier(gate, &requests[0]));
    for (int i = 1; i < 3; i++)
        MUST(coll_ibcast(world, &values[i], 1, COLL_INT64, 0, &requests[i]));
    while (requests_are_active())
        sched_yield();
    if (rank == 1)
        MUST(coll_ibarrier(gate, &requests[0]));
    for (int i = 0; i < 3; i++)
        MUST(coll_wait(&requests[i]));
    EXPECT(values[1] == 7 && values[2] == 8);
    MUST(coll_team_free(gate));
}

/* A root that computes between its starts and its wait would keep the others waiting. */
static void nothing_is_held_once_waits_have_come_late(void)
{
    enum { STEPS = 30, TO_LEARN = 20 };
    coll_team *gate;
    coll_request *pending, *request;
    MUST(coll_team_dup(world, &gate));
    if (rank == 0)
        MUST(coll_ibarrier(gate, &pending));
    for (int64_t step = 0; step < STEPS; step++) {
        int64_t value = rank ? -1 : step;
        uint64_t before = job_shim()->packets_sent;
        MUST(coll_ibcast(world, &value, 1, COLL_INT64, 0, &request));
        EXPECT(rank == 1 || step < TO_LEARN || job_shim()->packets_sent > before);
        made_up_ticks += ticks_in_microseconds(500);
        MUST(coll_wait(&request));
        EXPECT(value == step);
    }
    if (rank == 1)
        MUST(coll_ibarrier(gate, &pending));
    MUST(coll_wait(&pending));
    MUST(coll_team_free(gate));
}

int main(void)
{
    MUST(coll_init(&world));
    rank = coll_team_rank(world);
    EXPECT(coll_team_size(world) == 2);
    a_new_team_has_the_plans_of_a_freed_one_of_the_same_ranks();
    teams_are_made_in_batches();
    requests_share_packets_and_finish_unattended();
    the_helper_sends_what_is_held();
    nothing_is_held_once_waits_have_come_late();
    MUST(coll_finalize());
    return 0;
}
