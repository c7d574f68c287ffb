/* Behaviours of the C API that need a job. usage: scenarios NAME */
#include "harness/expect.h"
#include "runtime/job/job.h"
#include "runtime/progress/requests.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

static coll_team *world;
static int rank, size;

static void expect_sum_works(coll_team *team)
{
    int64_t sum, one = coll_team_rank(team) + 1, count = coll_team_size(team);
    MUST(coll_allreduce(team, &one, &sum, 1, COLL_INT64, COLL_SUM));
    EXPECT(sum == count * (count + 1) / 2);
}

/* On 2 nodes of 2 ranks, only each node's first rank uses the shim: for one message each way. */
static void short_allreduce_traffic(void)
{
    traffic before = job_traffic();
    expect_sum_works(world);
    traffic after = job_traffic();
    uint64_t leads = rank % 2 == 0;
    EXPECT(after.messages_sent - before.messages_sent == leads);
    EXPECT(after.messages_received - before.messages_received == leads);
    EXPECT(after.bytes_sent - before.bytes_sent == leads * sizeof(int64_t));
}

#define REFUSED(call, status, words)                                                               \
    EXPECT((call) == (status) && strstr(coll_error_message(), words))

static void bad_arguments(void)
{
    double in[16] = {0}, out[16];
    size_t huge[8] = {SIZE_MAX / 16, SIZE_MAX / 16, 1}, offsets[8] = {0};
    coll_request *request;
    REFUSED(coll_allreduce(world, NULL, out, 1, COLL_DOUBLE, COLL_SUM), COLL_ERROR_BUFFER,
            "no input buffer");
    REFUSED(coll_allgather(world, in, NULL, 1, COLL_DOUBLE), COLL_ERROR_BUFFER, "no output buffer");
    REFUSED(coll_bcast(world, NULL, 1, COLL_DOUBLE, 0), COLL_ERROR_BUFFER,
            "bcast: there is no output");
    REFUSED(coll_allreduce(world, out, out, 1, COLL_DOUBLE, COLL_SUM), COLL_ERROR_BUFFER,
            "COLL_IN_PLACE");
    REFUSED(coll_bcast(world, out, 1, COLL_DOUBLE, size), COLL_ERROR_ROOT, "root 3 is not one of");
    REFUSED(coll_ireduce(world, in, out, 1, COLL_DOUBLE, COLL_SUM, -1, &request), COLL_ERROR_ROOT,
            "root -1");
    EXPECT(!request);
    REFUSED(coll_scan(world, in, out, 1, COLL_DOUBLE, COLL_BAND), COLL_ERROR_OP,
            "double has no operation band");
    REFUSED(coll_allreduce_init(world, in, out, 1, coll_type_record(8), COLL_SUM, &request),
            COLL_ERROR_OP, "record has no");
    REFUSED(coll_allreduce(world, in, out, 1, COLL_DOUBLE, 5000), COLL_ERROR_OP,
            "5000 is no operation");
    REFUSED(coll_allreduce(world, in, out, 1, 99, COLL_SUM), COLL_ERROR_TYPE, "99 is no type");
    REFUSED(coll_allreduce(world, in, out, SIZE_MAX / 4, COLL_DOUBLE, COLL_SUM), COLL_ERROR_COUNT,
            "more than memory");
    REFUSED(coll_alltoall(world, in, out, SIZE_MAX / 32, COLL_DOUBLE), COLL_ERROR_COUNT,
            "more than memory");
    REFUSED(coll_reduce_scatter(world, in, out, huge, COLL_DOUBLE, COLL_SUM), COLL_ERROR_COUNT,
            "block 0 is 512 GiB or more");
    REFUSED(coll_allgatherv(world, in, out, NULL, offsets, COLL_DOUBLE), COLL_ERROR_ARGUMENT,
            "NULL");
    REFUSED(coll_barrier(NULL), COLL_ERROR_ARGUMENT, "team");
    REFUSED(coll_ibarrier(world, NULL), COLL_ERROR_ARGUMENT, "request");
    REFUSED(coll_team_free(world), COLL_ERROR_ARGUMENT, "coll_finalize");
    REFUSED(coll_init(&world), COLL_ERROR_STATE, "already");
    MUST(coll_allreduce(world, NULL, NULL, 0, COLL_DOUBLE, COLL_SUM));

    MUST(coll_barrier_init(world, &request));
    MUST(coll_start(request));
    REFUSED(coll_start(request), COLL_ERROR_STATE, "active");
    REFUSED(coll_request_free(&request), COLL_ERROR_STATE, "active");
    MUST(coll_wait(&request));
    MUST(coll_request_free(&request));
    expect_sum_works(world);
}

/* The program only sleeps and looks, so the helper thread must do all the work. */
static void finishes_unattended(void)
{
    size_t count = MIB / sizeof(double);
    double *data = malloc(MIB);
    EXPECT(data);
    for (size_t i = 0; i < count; i++)
        data[i] = (double)i + rank;
    coll_request *request;
    usleep(20000 * (useconds_t)rank);
    MUST(coll_iallreduce(world, COLL_IN_PLACE, data, count, COLL_DOUBLE, COLL_MAX, &request));
    while (!request_is_done(request))
        usleep(10000);
    MUST(coll_wait(&request));
    for (size_t i = 0; i < count; i++)
        EXPECT(data[i] == (double)i + size - 1);
    free(data);
}

static void persistent_in_any_order(void)
{
    enum { REQUESTS = 40 };
    coll_request *requests[REQUESTS];
    int in[REQUESTS], out[REQUESTS];
    for (int i = 0; i < REQUESTS; i++)
        MUST(coll_allreduce_init(world, &in[i], &out[i], 1, COLL_INT32, COLL_SUM, &requests[i]));
    for (int round = 0; round < 5; round++) {
        for (int i = 0; i < REQUESTS; i++) {
            int mine = (i * (rank % 2 ? 7 : 1) + 3 * rank) % REQUESTS;
            in[mine] = mine * 100 + round;
            MUST(coll_start(requests[mine]));
        }
        for (int i = 0; i < REQUESTS; i++) {
            MUST(coll_wait(&requests[i]));
            EXPECT(out[i] == size * (i * 100 + round));
        }
    }
    for (int i = 0; i < REQUESTS; i++)
        MUST(coll_request_free(&requests[i]));
}

static void *sum_and_make_teams(void *team)
{
    for (int round = 0; round < 60; round++) {
        coll_team *copy;
        coll_request *request;
        MUST(coll_team_dup(team, &copy));
        MUST(coll_ibarrier(copy, &request));
        expect_sum_works(team);
        expect_sum_works(copy);
        /* A long call moves the team to larger areas. */
        char data[20000] = {0};
        if (round % 10 == 0)
            MUST(coll_bcast(copy, data, sizeof data, COLL_BYTE, 0));
        MUST(coll_team_free(copy));
        MUST(coll_wait(&request));
    }
    return NULL;
}

static void threads_on_their_own_teams(void)
{
    coll_team *teams[3];
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        MUST(coll_team_dup(world, &teams[i]));
    for (int i = 0; i < 3; i++)
        EXPECT(pthread_create(&threads[i], NULL, sum_and_make_teams, teams[i]) == 0);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
        MUST(coll_team_free(teams[i]));
    }
}

/* On 4 ranks of a node. Each small term is half a unit in the last place of the first. The sum is
 * 1.5 units above it, which rounds to 2. Rounding after each addition would give 1. */
static void short_floats_are_rounded_once(void)
{
    static const struct {
        coll_type type;
        uint16_t one, half_a_unit;
    } formats[] = {{COLL_HALF, 0x3c00, 0x1000}, {COLL_BFLOAT16, 0x3f80, 0x3b80}};
    enum { MOST = 50000 };
    static uint16_t in[MOST], out[MOST];
    for (size_t i = 0; i < LENGTH(formats); i++) {
        for (size_t count = MOST; count; count /= 30) {
            for (size_t at = 0; at < count; at++)
                in[at] = rank == 0 ? formats[i].one : formats[i].half_a_unit;
            MUST(coll_allreduce(world, in, out, count, formats[i].type, COLL_SUM));
            for (size_t at = 0; at < count; at++)
                EXPECT(out[at] == formats[i].one + 2);
        }
    }
}

enum { WIDE = 64 };

static void add_aligned(const void *left, void *right, size_t count, void *element)
{
    size_t bytes = *(size_t *)element;
    EXPECT((uintptr_t)left % bytes == 0 && (uintptr_t)right % bytes == 0);
    for (size_t i = 0; i < count * bytes; i++)
        ((char *)right)[i] = (char)(((char *)right)[i] + ((const char *)left)[i]);
}

static void user_operations_get_aligned_elements(void)
{
    enum { MOST = 40 };
    size_t bytes = (size_t)size * MOST * WIDE;
    char *in = aligned_alloc(WIDE, bytes), *out = aligned_alloc(WIDE, bytes);
    EXPECT(in && out);
    memset(in, 1, bytes);
    for (size_t element = 8; element <= WIDE; element *= 2) {
        coll_op add;
        MUST(coll_op_create(add_aligned, &element, 1, &add));
        for (size_t count = 1; count <= MOST; count = 3 * count + 1) {
            MUST(coll_allreduce(world, in, out, count, coll_type_record(element), add));
            MUST(coll_reduce_scatter_block(world, in, out, count, coll_type_record(element), add));
            EXPECT(out[count * element - 1] == size);
            MUST(coll_scan(world, in, out, count, coll_type_record(element), add));
            EXPECT(out[count * element - 1] == rank + 1);
        }
        MUST(coll_op_free(add));
    }
    free(in);
    free(out);
}

int main(int argc, char **argv)
{
#define SCENARIO(name)                                                                             \
    {                                                                                              \
#name, name                                                                                \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {SCENARIO(short_allreduce_traffic),
                     SCENARIO(bad_arguments),
                     SCENARIO(finishes_unattended),
                     SCENARIO(persistent_in_any_order),
                     SCENARIO(threads_on_their_own_teams),
                     SCENARIO(short_floats_are_rounded_once),
                     SCENARIO(user_operations_get_aligned_elements)};
    size_t found = 0;
    while (argc == 2 && found < LENGTH(scenarios) && strcmp(scenarios[found].name, argv[1]) != 0)
        found++;
    EXPECT(argc == 2 && found < LENGTH(scenarios));
    MUST(coll_init(&world));
    rank = coll_team_rank(world);
    size = coll_team_size(world);
    scenarios[found].run();
    MUST(coll_finalize());
    return 0;
}
