/* Jobs with many teams and requests at once. usage: many_teams NAME [SEED] */
#include "harness/expect.h"
#include "harness/random.h"
#include "runtime/job/job.h"
#include "runtime/state/team_state.h"
#include "transport/shared_memory/memory_manager.h"

#include <fcntl.h>
#include <unistd.h>

static coll_team *world;
static int rank, size;
static uint64_t seed = 1;

static unsigned pool_extensions(void)
{
    return pool_front(world->transport.node->pool, 0)->extensions;
}

static int64_t expected_sum(int64_t salt)
{
    return size * salt + size * (size - 1) / 2;
}

/* On one node, so any message would be a team's second-best way. */
static void thousands_fit_the_pool(void)
{
    enum { TEAMS = 5000, REQUESTS = 3000, COUNT = 64 };
    static coll_team *teams[TEAMS];
    static coll_request *requests[REQUESTS];
    static int64_t in[REQUESTS], out[REQUESTS];
    for (int i = 0; i < TEAMS; i++)
        MUST(coll_team_dup(world, &teams[i]));
    for (int i = 0; i < REQUESTS; i++)
        MUST(coll_allreduce_init(world, &in[i], &out[i], 1, COLL_INT64, COLL_SUM, &requests[i]));
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < REQUESTS; i++) {
            int turn = rank % 2 ? REQUESTS - 1 - i : i;
            in[turn] = rank + turn + round;
            MUST(coll_start(requests[turn]));
        }
        for (int i = 0; i < REQUESTS; i++) {
            MUST(coll_wait(&requests[i]));
            EXPECT(out[i] == expected_sum(i + round));
        }
    }
    for (int i = 0; i < TEAMS; i++) {
        MUST(coll_allreduce(teams[i], in, out, COUNT, COLL_INT64, COLL_SUM));
        EXPECT(out[COUNT - 1] == expected_sum(COUNT - 1 + 9));
        MUST(coll_team_free(teams[i]));
    }
    for (int i = 0; i < REQUESTS; i++)
        MUST(coll_request_free(&requests[i]));
    EXPECT(job_traffic().messages_sent == 0 && pool_extensions() == 0);
}

/* The last rank starts nothing until rank 1 has seen both bcasts end behind the unfinished sums. */
static void later_calls_pass_earlier_ones(void)
{
    enum { LONG = 1 << 20 };
    static int64_t in[LONG], sums[2][LONG], data[LONG];
    const char *const cue = "/run/bcasts_are_over";
    int64_t word = rank ? 0 : 7;
    for (int i = 0; i < LONG; i++) {
        in[i] = rank + i;
        data[i] = rank ? 0 : i;
    }
    while (rank == size - 1 && access(cue, F_OK) != 0)
        usleep(1000);
    coll_request *short_sum, *long_sum, *bcast;
    MUST(coll_iallreduce(world, in, sums[0], 1, COLL_INT64, COLL_SUM, &short_sum));
    MUST(coll_iallreduce(world, in, sums[1], LONG, COLL_INT64, COLL_SUM, &long_sum));
    MUST(coll_ibcast(world, data, 1000, COLL_INT64, 0, &bcast));
    MUST(coll_bcast(world, &word, 1, COLL_INT64, 0));
    MUST(coll_wait(&bcast));
    EXPECT(word == 7 && data[999] == 999);
    EXPECT(rank != 1 || close(creat(cue, 0600)) == 0);
    MUST(coll_wait(&long_sum));
    MUST(coll_wait(&short_sum));
    EXPECT(sums[0][0] == expected_sum(0) && sums[1][LONG - 1] == expected_sum(LONG - 1));
}

enum { MOST_FLOATS = 400000, HOARDERS = 24 };

static float floats[MOST_FLOATS];

static void sum_floats(coll_team *team, int form, size_t count, float *out)
{
    coll_request *request = NULL;
    if (form == 0)
        MUST(coll_allreduce(team, floats, out, count, COLL_FLOAT, COLL_SUM));
    else if (form == 1)
        MUST(coll_iallreduce(team, floats, out, count, COLL_FLOAT, COLL_SUM, &request));
    else
        MUST(coll_allreduce_init(team, floats, out, count, COLL_FLOAT, COLL_SUM, &request));
    if (form == 2)
        MUST(coll_start(request));
    MUST(coll_wait(&request));
    MUST(coll_request_free(&request));
}

/* Rank 0 runs ahead with bcasts on other teams, which the rest start only afterwards. They hold
 * more memory than its share of the pool has. */
static void start_hoarding(coll_team **hoarders, coll_request **requests)
{
    static char data[HOARDERS][MIB / 2];
    for (int i = 0; i < HOARDERS; i++)
        MUST(coll_ibcast(hoarders[i], data[i], sizeof *data, COLL_BYTE, 0, &requests[i]));
}

static bool pool_is_short(void)
{
    const allocator *memory = &world->job->memory_manager->memory;
    return memory->slot_bytes_taken > memory->pool->arenas * memory->pool->arena_bytes / 2;
}

static void sums_have_the_same_bits_whatever_went_before(void)
{
    static float first[MOST_FLOATS], later[MOST_FLOATS];
    enum { COPIES = 40 };
    coll_team *hoarders[HOARDERS], *copies[COPIES];
    coll_request *requests[HOARDERS];
    uint64_t own_seed = seed + (uint64_t)rank;
    for (int i = 0; i < MOST_FLOATS; i++)
        floats[i] = (float)(random_below(&own_seed, 2001) - 1000) /
                    (float)(1 + random_below(&own_seed, 1U << random_below(&own_seed, 20)));
    for (int i = 0; i < HOARDERS; i++)
        MUST(coll_team_dup(world, &hoarders[i]));
    for (size_t trial = 0; trial < COPIES; trial++) {
        size_t count = 1 + (size_t)random_below(&seed, MOST_FLOATS >> random_below(&seed, 10));
        sum_floats(world, 0, count, first);
        MUST(coll_team_dup(world, &copies[trial]));
        coll_team *team = copies[random_below(&seed, trial + 1)];
        MUST(coll_bcast(team, later, (size_t)random_below(&seed, MOST_FLOATS), COLL_FLOAT, 0));
        bool hoards = trial % 4 == 1;
        if (hoards && rank == 0)
            start_hoarding(hoarders, requests);
        EXPECT(!hoards || rank != 0 || pool_is_short());
        sum_floats(team, random_below(&seed, 3), count, later);
        if (hoards && rank != 0)
            start_hoarding(hoarders, requests);
        for (int i = 0; hoards && i < HOARDERS; i++)
            MUST(coll_wait(&requests[i]));
        EXPECT(memcmp((void *)first, (void *)later, count * sizeof *first) == 0);
    }
    for (size_t i = 0; i < COPIES; i++)
        MUST(coll_team_free(copies[i]));
    for (int i = 0; i < HOARDERS; i++)
        MUST(coll_team_free(hoarders[i]));
}

int main(int argc, char **argv)
{
    EXPECT(argc >= 2);
    if (argc > 2)
        seed = strtoull(argv[2], NULL, 10);
    MUST(coll_init(&world));
    rank = coll_team_rank(world);
    size = coll_team_size(world);
    if (strcmp(argv[1], "thousands") == 0)
        thousands_fit_the_pool();
    else if (strcmp(argv[1], "passing") == 0)
        later_calls_pass_earlier_ones();
    else
        sums_have_the_same_bits_whatever_went_before();
    MUST(coll_finalize());
    return 0;
}
