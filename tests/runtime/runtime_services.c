/* What the C API offers beside collectives, in jobs that go right. usage: runtime_services [CASE]
 */
#include "harness/named_cases.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

static coll_team *world;
static int rank, size, next, previous;

static unsigned char pattern(int source, int tag, size_t index)
{
    return (unsigned char)((size_t)(source * 31 + tag * 7) + index * 13 + (index >> 8));
}

static unsigned char *filled(int tag, size_t bytes)
{
    unsigned char *data = malloc(bytes + 1);
    EXPECT(data);
    for (size_t i = 0; i < bytes; i++)
        data[i] = pattern(rank, tag, i);
    return data;
}

static const size_t lengths[] = {0, 1, 100, 4000, 4001, 8200, 70000, 3000001};
enum { LENGTHS = sizeof lengths / sizeof *lengths, LONGEST = 3000001, UNTOUCHED = 0xee };

static coll_envelope receive_checked(coll_team *team, int source, int tag)
{
    unsigned char *room = malloc(LONGEST + 1);
    EXPECT(room);
    memset(room, UNTOUCHED, LONGEST + 1);
    coll_envelope came;
    MUST(coll_recv(team, room, LONGEST, COLL_BYTE, source, tag, &came));
    EXPECT(came.bytes == lengths[came.tag] && room[came.bytes] == UNTOUCHED);
    for (size_t i = 0; i < came.bytes; i++)
        EXPECT(room[i] == pattern(came.source, came.tag, i));
    free(room);
    return came;
}

static void start_all_lengths(int destination, unsigned char **data, coll_request **requests)
{
    for (int tag = 0; tag < LENGTHS; tag++) {
        data[tag] = filled(tag, lengths[tag]);
        MUST(coll_isend(world, data[tag], lengths[tag], COLL_BYTE, destination, tag,
                        &requests[tag]));
    }
}

static void finish_all_lengths(unsigned char **data, coll_request **requests)
{
    for (int tag = 0; tag < LENGTHS; tag++) {
        for (int done = 0; !done;)
            MUST(coll_test(&requests[tag], &done));
        free(data[tag]);
    }
}

static void tags_pick_messages_in_any_order(void)
{
    unsigned char *data[LENGTHS];
    coll_request *requests[LENGTHS];
    for (int distance = 0; distance < 2; distance++) {
        start_all_lengths(distance ? next : rank, data, requests);
        for (int tag = LENGTHS - 1; tag >= 0; tag--) {
            coll_envelope came = receive_checked(world, distance ? previous : rank, tag);
            EXPECT(came.source == (distance ? previous : rank) && came.tag == tag);
        }
        finish_all_lengths(data, requests);
    }
}

static void any_source_keeps_each_senders_order(void)
{
    unsigned char *data[LENGTHS];
    coll_request *requests[LENGTHS];
    int expected[64] = {0};
    start_all_lengths(0, data, requests);
    for (int i = 0; rank == 0 && i < size * LENGTHS; i++) {
        coll_envelope came = receive_checked(world, COLL_ANY_SOURCE, COLL_ANY_TAG);
        EXPECT(came.tag == expected[came.source]++);
    }
    finish_all_lengths(data, requests);
}

static void a_message_that_is_too_long_is_refused_and_the_next_arrives(void)
{
    for (int tag = 2; tag < LENGTHS; tag++) {
        unsigned char *data = filled(tag, lengths[tag]), room[11] = {[10] = UNTOUCHED};
        coll_request *request;
        coll_envelope came;
        MUST(coll_isend(world, data, lengths[tag], COLL_BYTE, next, tag, &request));
        EXPECT(coll_recv(world, room, 10, COLL_BYTE, previous, COLL_ANY_TAG, &came) ==
               COLL_ERROR_COUNT);
        EXPECT(came.bytes == lengths[tag] && room[10] == UNTOUCHED &&
               strstr(coll_error_message(), "room for 10"));
        MUST(coll_wait(&request));
        free(data);
    }
    tags_pick_messages_in_any_order();
}

/* The receiver is in a barrier, which the sender enters only when its long send has ended. */
static void a_receive_moves_on_during_a_collective(void)
{
    unsigned char *data = filled(1, LONGEST);
    coll_request *request = NULL;
    if (rank == 0)
        MUST(coll_irecv(world, data, LONGEST, COLL_BYTE, size - 1, 5, NULL, &request));
    if (rank == size - 1)
        MUST(coll_send(world, data, LONGEST, COLL_BYTE, 0, 5));
    MUST(coll_barrier(world));
    MUST(coll_wait(&request));
    EXPECT(rank != 0 || data[LONGEST - 1] == pattern(size - 1, 1, LONGEST - 1));
    free(data);
}

static void *pass_numbers_on(void *tag)
{
    for (int i = 0; i < 300; i++) {
        int sent = i * *(int *)tag + rank, came = -1;
        coll_request *request;
        MUST(coll_isend(world, &sent, 1, COLL_INT32, next, *(int *)tag, &request));
        MUST(coll_recv(world, &came, 1, COLL_INT32, COLL_ANY_SOURCE, *(int *)tag, NULL));
        MUST(coll_wait(&request));
        EXPECT(came == i * *(int *)tag + previous);
    }
    return NULL;
}

static void threads_send_on_one_team(void)
{
    pthread_t other;
    int tags[] = {100, 1000};
    EXPECT(pthread_create(&other, NULL, pass_numbers_on, &tags[0]) == 0);
    pass_numbers_on(&tags[1]);
    EXPECT(pthread_join(other, NULL) == 0);
}

static void bad_arguments_are_refused(void)
{
    int value = 0, twice[] = {rank, rank};
    coll_team *team;
    coll_request *request;
    EXPECT(coll_send(world, &value, 1, COLL_INT32, size, 0) == COLL_ERROR_ARGUMENT);
    EXPECT(coll_send(world, &value, 1, COLL_INT32, COLL_ANY_SOURCE, 0) == COLL_ERROR_ARGUMENT);
    EXPECT(coll_send(world, &value, 1, COLL_INT32, 0, COLL_ANY_TAG) == COLL_ERROR_ARGUMENT);
    EXPECT(coll_recv(world, NULL, 1, COLL_INT32, 0, 0, NULL) == COLL_ERROR_BUFFER);
    EXPECT(coll_irecv(world, &value, 1, 0, 0, 0, NULL, &request) == COLL_ERROR_TYPE && !request);
    EXPECT(coll_team_create(world, twice, 2, &team) == COLL_ERROR_ARGUMENT);
    EXPECT(coll_team_create(world, &size, 1, &team) == COLL_ERROR_ARGUMENT);
    EXPECT(size == 1 || coll_team_create(world, &next, 1, &team) == COLL_ERROR_ARGUMENT);
    EXPECT(coll_team_set_timeout(world, -1) == COLL_ERROR_ARGUMENT);
    EXPECT(coll_scan(world, COLL_IN_PLACE, &value, 1, COLL_INT32, COLL_AVG) == COLL_ERROR_OP);
    EXPECT(coll_allreduce(world, COLL_IN_PLACE, &value, 1, COLL_BOOL, COLL_AVG) == COLL_ERROR_OP);
    MUST(coll_team_status(world));
    MUST(coll_barrier(world));
}

/* Rank 0 is in no team, and makes no call until the others are through. */
static void members_make_teams_alone(void)
{
    int ranks[64], lined_up[64];
    for (int count = 1; count < size; count++) {
        for (int i = 0; i < count; i++)
            ranks[i] = size - 1 - i;
        if (rank < size - count)
            continue;
        coll_team *teams[2];
        for (int i = 0; i < 2; i++) {
            MUST(coll_team_create(world, ranks, count, &teams[i]));
            MUST(coll_allgather(teams[i], &rank, lined_up, 1, COLL_INT32));
            EXPECT(memcmp(ranks, lined_up, (size_t)count * sizeof *ranks) == 0);
            MUST(coll_send(teams[i], &i, 1, COLL_INT32, (coll_team_rank(teams[i]) + 1) % count, 0));
        }
        for (int i = 1, came; i >= 0; i--) {
            coll_envelope from;
            MUST(coll_recv(teams[i], &came, 1, COLL_INT32, COLL_ANY_SOURCE, 0, &from));
            EXPECT(came == i && (from.source + 1) % count == size - 1 - rank);
            MUST(coll_team_free(teams[i]));
        }
    }
    if (size > 1 && rank < 2)
        MUST(rank ? coll_send(world, NULL, 0, COLL_BYTE, 0, 9)
                  : coll_recv(world, NULL, 0, COLL_BYTE, 1, 9, NULL));
}

static void averages_are_sums_divided_by_the_size(void)
{
    enum { COUNT = 64 * 90 };
    static double in[COUNT], out[COUNT];
    double mean_rank = (size - 1) / 2.0;
    size_t block = COUNT / (size_t)size;
    coll_request *request;
    for (int i = 0; i < COUNT; i++)
        in[i] = i + rank;
    MUST(coll_allreduce_init(world, in, out, COUNT, COLL_DOUBLE, COLL_AVG, &request));
    for (int start = 0; start < 2; start++) {
        MUST(coll_start(request));
        MUST(coll_wait(&request));
        MUST(coll_wait(&request));
        EXPECT(out[0] == mean_rank && out[COUNT - 1] == COUNT - 1 + mean_rank);
    }
    MUST(coll_request_free(&request));
    out[0] = -1;
    MUST(coll_reduce(world, in, out, 1, COLL_DOUBLE, COLL_AVG, size - 1));
    EXPECT(out[0] == (rank == size - 1 ? mean_rank : -1));
    MUST(coll_ireduce_scatter_block(world, in, out, block - 1, COLL_DOUBLE, COLL_AVG, &request));
    MUST(coll_wait(&request));
    EXPECT(out[1] == (double)((block - 1) * (size_t)rank) + 1 + mean_rank);

    int32_t integers[] = {-rank, rank};
    uint16_t three_halves[] = {0x3fc0, 0x3e00}; /* as a bfloat16 and as a half */
    MUST(coll_allreduce(world, COLL_IN_PLACE, integers, 2, COLL_INT32, COLL_AVG));
    MUST(coll_allreduce(world, COLL_IN_PLACE, three_halves, 1, COLL_BFLOAT16, COLL_AVG));
    MUST(coll_allreduce(world, COLL_IN_PLACE, three_halves + 1, 1, COLL_HALF, COLL_AVG));
    EXPECT(integers[0] == -((size - 1) / 2) && integers[1] == (size - 1) / 2);
    EXPECT(three_halves[0] == 0x3fc0 && three_halves[1] == 0x3e00);
}

typedef struct chain {
    double value;
    atomic_int links_left;
} chain;

static void add_link(coll_status status, void *context)
{
    chain *sums = context;
    coll_request *request;
    MUST(status);
    if (--sums->links_left == 0)
        return;
    sums->value += rank;
    MUST(coll_iallreduce(world, COLL_IN_PLACE, &sums->value, 1, COLL_DOUBLE, COLL_AVG, &request));
    MUST(coll_request_on_end(&request, add_link, sums));
    EXPECT(!request);
}

static void count_end(coll_status status, void *count)
{
    MUST(status);
    ++*(atomic_int *)count;
}

/* The program's thread makes no call while each callback starts the next collective. */
static void callbacks_run_without_the_program(void)
{
    chain sums = {0, 21};
    atomic_int ends = 0;
    int came = -1;
    coll_request *request;
    MUST(coll_irecv(world, &came, 1, COLL_INT32, previous, 0, NULL, &request));
    MUST(coll_request_on_end(&request, count_end, &ends));
    add_link(COLL_OK, &sums);
    MUST(coll_send(world, &rank, 1, COLL_INT32, next, 0));
    while (sums.links_left || !ends)
        usleep(1000);
    EXPECT(sums.value == 20 * (size - 1) / 2.0 && came == previous && ends == 1);
}

/* The values cancel but for 2^-70 a rank, which a sum in doubles loses. */
static void exact_sums_of_several_fields(void)
{
    double values[2][3] = {{0x1p70 * (rank + 1), 0x1p-70, -0x1p70 * (next + 1)}, {0.1, 0.1, 0.1}},
           factors[2][3] = {{1, 3, 1}, {0, 1, -1}}, sums[2];
    MUST(coll_exact_sum(world, values[0], factors[0], 3, 2, sums));
    EXPECT(sums[0] == 3 * size * 0x1p-70 && sums[1] == 0);
    MUST(coll_exact_sum(world, rank ? NULL : values[1], NULL, rank ? 0 : 2, 1, sums));
    EXPECT(sums[0] == 0.2);
}

int main(int argc, char **argv)
{
    static const named_case cases[] = {
        NAMED(tags_pick_messages_in_any_order),
        NAMED(any_source_keeps_each_senders_order),
        NAMED(a_message_that_is_too_long_is_refused_and_the_next_arrives),
        NAMED(a_receive_moves_on_during_a_collective),
        NAMED(threads_send_on_one_team),
        NAMED(bad_arguments_are_refused),
        NAMED(members_make_teams_alone),
        NAMED(averages_are_sums_divided_by_the_size),
        NAMED(callbacks_run_without_the_program),
        NAMED(exact_sums_of_several_fields),
        {0}};
    MUST(coll_init(&world));
    rank = coll_team_rank(world);
    size = coll_team_size(world);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    for (const named_case *one = cases; one->name; one++) {
        if (argc < 2 || strcmp(argv[1], one->name) == 0)
            one->run();
        MUST(coll_barrier(world));
    }
    return coll_finalize();
}
