/* Programs in which nonblocking collectives are pending, or have been, while a rank is in other
 * MPI calls. */
#include "bystander.h"

#include <stdlib.h>

enum { RECV, WAIT, PROBE, SSEND, IPROBE, FENCE };
static const char *const blocking_calls[] = {"recv",   "wait",  "probe", "ssend",
                                             "iprobe", "fence", NULL};

/* Blocks rank 0 in an MPI call, which returns only after release_rank_0(). */
static void block_in(int call, MPI_Win window, int step)
{
    int value = step, found = 0;
    MPI_Request request;
    if (call == FENCE) {
        MPI_Win_fence(0, window);
    } else if (call == SSEND) {
        MPI_Ssend(&value, 1, MPI_INT, last_rank, 0, MPI_COMM_WORLD);
    } else if (call == WAIT) {
        MPI_Irecv(&value, 1, MPI_INT, last_rank, 0, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        require(value == -step, "the last rank's message");
    } else {
        if (call == PROBE)
            MPI_Probe(last_rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        while (call == IPROBE && !found)
            MPI_Iprobe(last_rank, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
        MPI_Recv(&value, 1, MPI_INT, last_rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        require(value == -step, "the last rank's message");
    }
}

static void release_rank_0(int call, MPI_Win window, int step)
{
    int value = -step;
    if (call == FENCE) {
        MPI_Win_fence(0, window);
    } else if (rank == last_rank && call == SSEND) {
        MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        require(value == step, "rank 0's message");
    } else if (rank == last_rank) {
        MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
}

/* Rank 0 starts an allreduce and blocks in another call, which ends only when the others have
 * completed the allreduce. The last rank is late, so that rank 0 cannot finish at the start. */
static void pending_allreduce(int call, int count)
{
    enum { LATE_US = 200 };
    int *values = allocate((size_t)count, sizeof *values);
    int *sums = allocate((size_t)count, sizeof *sums), *exposed;
    MPI_Win window = MPI_WIN_NULL;
    if (call == FENCE)
        MPI_Win_allocate(sizeof *exposed, sizeof *exposed, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed,
                         &window);
    for (int step = 1; another_step(); step++) {
        MPI_Request request;
        fill_summands(values, count, step);
        section_start_late(LATE_US);
        MPI_Iallreduce(values, sums, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
        if (rank == 0)
            block_in(call, window, step);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (rank != 0)
            release_rank_0(call, window, step);
        section_end();
        require_sums(sums, count, step);
    }
    if (call == FENCE)
        MPI_Win_free(&window);
    free(sums);
    free(values);
}

static void pending_short(int call)
{
    pending_allreduce(call, 1);
}

static void pending_long(int call)
{
    pending_allreduce(call, MIB / sizeof(int));
}

enum { WAITALL, TESTALL, WAITANY, TESTANY, WAITSOME, TESTSOME };
static const char *const completions[] = {"waitall",  "testall",  "waitany", "testany",
                                          "waitsome", "testsome", NULL};

/* Returns how many requests the call completed. */
static int complete(int completion, int count, MPI_Request *requests, int *indices)
{
    int done = 0;
    switch (completion) {
    case WAITALL:
        MPI_Waitall(count, requests, no_statuses);
        return count;
    case TESTALL:
        MPI_Testall(count, requests, &done, no_statuses);
        return done ? count : 0;
    case WAITANY:
        MPI_Waitany(count, requests, indices, MPI_STATUS_IGNORE);
        require(indices[0] != MPI_UNDEFINED, "a request that is still active");
        return 1;
    case TESTANY:
        MPI_Testany(count, requests, indices, &done, MPI_STATUS_IGNORE);
        return done;
    default:
        (completion == WAITSOME ? MPI_Waitsome : MPI_Testsome)(count, requests, &done, indices,
                                                               no_statuses);
        require(done != MPI_UNDEFINED, "a request that is still active");
        return done;
    }
}

/* Taking the requests one by one is quadratic on any MPI. */
static int long_list_for(int completion)
{
    return completion == WAITANY || completion == TESTANY ? 3000 : 30000;
}

static void many_requests(int completion)
{
    int count = long_list_for(completion);
    int *values = allocate((size_t)count, sizeof *values);
    int *sums = allocate((size_t)count, sizeof *sums);
    int *indices = allocate((size_t)count, sizeof *indices);
    MPI_Request *requests = allocate((size_t)count, sizeof(MPI_Request));
    for (int step = 1; another_step(); step++) {
        fill_summands(values, count, step);
        /* Ranks do much of the work as they start the calls, so the section starts together. */
        PMPI_Barrier(MPI_COMM_WORLD);
        section_start();
        for (int i = 0; i < count; i++)
            MPI_Iallreduce(&values[i], &sums[i], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[i]);
        for (int left = count; left > 0;)
            left -= complete(completion, count, requests, indices);
        section_end();
        require_sums(sums, count, step);
    }
    free(requests);
    free(indices);
    free(sums);
    free(values);
}

/* Rank 0 completes a long list of receives, while a barrier is pending that the last rank enters
 * only afterwards. */
static void many_messages(int completion)
{
    int count = long_list_for(completion);
    int *values = allocate((size_t)count, sizeof *values);
    int *indices = allocate((size_t)count, sizeof *indices);
    MPI_Request *requests = allocate((size_t)count, sizeof(MPI_Request)), barrier;
    for (int step = 1; another_step(); step++) {
        for (int i = 0; rank == 0 && i < count; i++)
            MPI_Irecv(&values[i], 1, MPI_INT, last_rank, 0, MPI_COMM_WORLD, &requests[i]);
        PMPI_Barrier(MPI_COMM_WORLD);
        section_start();
        if (rank == last_rank) {
            for (int i = 0; i < count; i++)
                MPI_Send(&step, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
            MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
        MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
        if (rank == 0) {
            for (int left = count; left > 0;)
                left -= complete(completion, count, requests, indices);
            require(values[count - 1] == step, "the last rank's messages");
            MPI_Send(NULL, 0, MPI_INT, last_rank, 0, MPI_COMM_WORLD);
        }
        MPI_Wait(&barrier, MPI_STATUS_IGNORE);
        section_end();
    }
    free(requests);
    free(indices);
    free(values);
}

enum { SEND, ISEND };
static const char *const sends[] = {"send", "isend", NULL};

static void round_trip(int send, int number)
{
    int peer = last_rank - rank, received = -1;
    if (send == SEND) {
        if (rank == 0)
            MPI_Send(&number, 1, MPI_INT, peer, 0, MPI_COMM_WORLD);
        MPI_Recv(&received, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank != 0)
            MPI_Send(&received, 1, MPI_INT, peer, 0, MPI_COMM_WORLD);
    } else {
        MPI_Request requests[2];
        MPI_Irecv(&received, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[0]);
        if (rank != 0)
            MPI_Waitall(1, requests, no_statuses);
        MPI_Isend(&number, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, no_statuses);
    }
    require(received == number, "the number of the round trip");
}

static void ping_pong(int send)
{
    enum { ROUND_TRIPS = 200 };
    while (another_step()) {
        section_start();
        for (int i = 0; (rank == 0 || rank == last_rank) && i < ROUND_TRIPS; i++)
            round_trip(send, i);
        section_end();
    }
}

/* A nonblocking collective that had to wait may leave a thread or a table of requests behind. */
static void ping_pong_after(int send)
{
    enum { LATE_US = 10000 };
    int value, sum;
    MPI_Request request;
    fill_summands(&value, 1, 0);
    section_start_late(LATE_US);
    MPI_Iallreduce(&value, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    require_sums(&sum, 1, 0);
    ping_pong(send);
}

/* The last rank enters the barrier only after the round trips. */
static void ping_pong_pending(int send)
{
    enum { ROUND_TRIPS = 200 };
    while (another_step()) {
        MPI_Request barrier;
        section_start();
        if (rank != last_rank)
            MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
        for (int i = 0; (rank == 0 || rank == last_rank) && i < ROUND_TRIPS; i++)
            round_trip(send, i);
        if (rank == last_rank)
            MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
        MPI_Wait(&barrier, MPI_STATUS_IGNORE);
        section_end();
    }
}

/* The last rank has a barrier pending on each of many communicators, which the others join only at
 * the end. */
static void ping_pong_beside_many(int send)
{
    enum { COMMS = 100 };
    MPI_Comm comms[COMMS];
    MPI_Request barriers[COMMS];
    for (int i = 0; i < COMMS; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
    for (int i = 0; rank == last_rank && i < COMMS; i++)
        MPI_Ibarrier(comms[i], &barriers[i]);
    ping_pong(send);
    for (int i = 0; rank != last_rank && i < COMMS; i++)
        MPI_Ibarrier(comms[i], &barriers[i]);
    MPI_Waitall(COMMS, barriers, no_statuses);
    for (int i = 0; i < COMMS; i++)
        MPI_Comm_free(&comms[i]);
}

static const char *const tests[] = {"testall", "testany", "testsome", NULL};

/* Rank 0 tests a long list of receives in vain, after one nonblocking collective. */
static void poll_list(int test)
{
    enum { RECEIVES = 1000, POLLS = 200 };
    int indices[RECEIVES], count = rank == 0 ? RECEIVES : 0;
    MPI_Request requests[RECEIVES];
    MPI_Ibarrier(MPI_COMM_WORLD, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    for (int i = 0; i < count; i++)
        MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[i]);
    while (another_step()) {
        section_start();
        for (int i = 0; count && i < POLLS; i++)
            require(!complete((int[]){TESTALL, TESTANY, TESTSOME}[test], count, requests, indices),
                    "no message yet");
        section_end();
    }
    for (int i = 0; i < count; i++)
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    MPI_Waitall(count, requests, no_statuses);
}

const program request_programs[] = {
    {.name = "pending_short", .run = pending_short, .variants = blocking_calls},
    {.name = "pending_long", .run = pending_long, .variants = blocking_calls},
    {.name = "many_requests", .run = many_requests, .variants = completions},
    {.name = "many_messages", .run = many_messages, .variants = completions},
    {.name = "ping_pong", .run = ping_pong, .variants = sends},
    {.name = "ping_pong_after", .run = ping_pong_after, .variants = sends},
    {.name = "ping_pong_pending", .run = ping_pong_pending, .variants = sends},
    {.name = "ping_pong_beside_many", .run = ping_pong_beside_many, .variants = sends},
    {.name = "poll_list", .run = poll_list, .variants = tests},
    {.name = "poll_list_reported", .run = poll_list, .variants = tests, .is_reported = true},
    {0}};
