/* Loops that are long enough for libcoll to measure. */
#include "mpi/cases/cases.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

enum { BLOCKING, NONBLOCKING, PERSISTENT_FORM };
enum { WINDOW = 7 };

static int compare_longs(const void *one, const void *other)
{
    return (*(const long *)one > *(const long *)other) -
           (*(const long *)one < *(const long *)other);
}

/* Over all ranks, and the median of the window's calls. */
static long typical_cost(long *costs)
{
    PMPI_Allreduce(MPI_IN_PLACE, costs, WINDOW, MPI_LONG, MPI_SUM, WORLD);
    qsort(costs, WINDOW, sizeof *costs, compare_longs);
    return costs[WINDOW / 2];
}

/* With harness/made_up_network.c: moves the clock on, and returns all the time made up so far. */
static long work(long ms)
{
    long (*made_up_work)(long) = (long (*)(long))dlsym(RTLD_DEFAULT, "made_up_work");
    CHECK(made_up_work);
    return made_up_work(ms);
}

/* Measuring may spend a share of the run so far. After a day, that pays for every trial in the
 * cases that follow, however slow the machine is. */
CASE(a_day_of_work)
{
    work(24L * 60 * 60 * 1000);
}

/* Prints what the first and the last of so many allreduces have cost. */
static void sum_on_made_up_network(int steps, MPI_Comm comm)
{
    int count = parameter("COUNT", 1), form = parameter("FORM", BLOCKING);
    double *in = allocate((size_t)count, sizeof *in), *out = allocate((size_t)count, sizeof *out);
    long first[WINDOW] = {0}, last[WINDOW] = {0};
    MPI_Request request = MPI_REQUEST_NULL;
    if (form == PERSISTENT_FORM)
        PERSISTENT(Allreduce)(in, out, count, MPI_DOUBLE, MPI_SUM, comm, MPI_INFO_NULL, &request);
    for (int step = 0; step < steps; step++) {
        in[count - 1] = rank + step;
        long before = work(parameter("WORK_MS", 100000));
        if (form == BLOCKING)
            MPI_Allreduce(in, out, count, MPI_DOUBLE, MPI_SUM, comm);
        else if (form == NONBLOCKING)
            MPI_Iallreduce(in, out, count, MPI_DOUBLE, MPI_SUM, comm, &request);
        else
            MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        (step < WINDOW ? first : last)[step % WINDOW] = work(0) - before;
        CHECK(out[count - 1] == triangle(size - 1) + size * step);
    }
    if (form == PERSISTENT_FORM)
        MPI_Request_free(&request);
    long costs[2] = {typical_cost(first), typical_cost(last)};
    if (rank == 0)
        printf("first %ld last %ld\n", costs[0], costs[1]);
    free(in);
    free(out);
}

CASE(sums_on_a_made_up_network)
{
    sum_on_made_up_network(parameter("STEPS", 400), WORLD);
}

/* Too few for a search of its own. */
CASE(a_few_sums_on_a_new_communicator)
{
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    sum_on_made_up_network(35, copy);
    MPI_Comm_free(&copy);
}

/* The collectives in which a rank that only sends need not wait. */
enum { BCAST, SCATTER, SCATTERV, SCAN, GATHER, GATHERV, REDUCE, ONE_WAY_CALLS };
enum { MOST_RANKS = 8 };

/* Rank 0 is the root. Every element of a rank's input is its rank plus `salt`. */
static void make_one_way_call(int kind, int count, int salt)
{
    int *in = allocate((size_t)size * count, sizeof *in),
        *out = allocate((size_t)size * count, sizeof *out), counts[MOST_RANKS], offsets[MOST_RANKS];
    for (int i = 0; i < size * count; i++) {
        in[i] = rank + salt;
        counts[i / count] = count;
        offsets[i / count] = i / count * count;
    }
    if (kind == BCAST)
        MPI_Bcast(rank ? out : in, count, MPI_INT, 0, WORLD);
    else if (kind == SCATTER)
        MPI_Scatter(in, count, MPI_INT, out, count, MPI_INT, 0, WORLD);
    else if (kind == SCATTERV)
        MPI_Scatterv(in, counts, offsets, MPI_INT, out, count, MPI_INT, 0, WORLD);
    else if (kind == SCAN)
        MPI_Scan(in, out, count, MPI_INT, MPI_SUM, WORLD);
    else if (kind == GATHER)
        MPI_Gather(in, count, MPI_INT, out, count, MPI_INT, 0, WORLD);
    else if (kind == GATHERV)
        MPI_Gatherv(in, count, MPI_INT, out, counts, offsets, MPI_INT, 0, WORLD);
    else
        MPI_Reduce(in, out, count, MPI_INT, MPI_SUM, 0, WORLD);
    if (kind < SCAN)
        CHECK(rank == 0 || out[count - 1] == salt);
    else if (kind == SCAN)
        CHECK(out[count - 1] == triangle(rank) + (rank + 1) * salt);
    else if (kind < REDUCE)
        CHECK(rank != 0 || out[size * count - 1] == size - 1 + salt);
    else
        CHECK(rank != 0 || out[count - 1] == triangle(size - 1) + size * salt);
    free(in);
    free(out);
}

/* A rank that receives makes its calls in bursts, each only once a sender is through with all of
 * it. The root of a scatterv has room for only a few calls, and a scan across nodes may wait. */
CASE(a_sender_runs_ahead_of_a_rank_that_waits_for_it)
{
    CHECK(size <= MOST_RANKS);
    for (int kind = 0; kind < ONE_WAY_CALLS; kind++) {
        if (kind == SCAN && parameter("NODES", 1) > 1)
            continue;
        int sender = kind < GATHER ? 0 : size - 1, receiver = size - 1 - sender;
        for (int burst = 0; burst < 30; burst++) {
            if (rank == receiver)
                await_go(sender);
            for (int step = 0; step < (kind == BCAST ? 40 : kind == SCATTERV ? 6 : 20); step++)
                make_one_way_call(kind, parameter("COUNT", 1), burst + step);
            if (rank == sender)
                send_go(receiver);
        }
    }
}

/* The last rank starts each call only after the first has started its own. */
CASE(starting_a_call_never_waits_for_another_rank)
{
    for (int step = 0; step < 600; step++) {
        int sum = 0, mine = rank + step;
        MPI_Request request;
        if (rank == size - 1)
            await_go(0);
        MPI_Iallreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, WORLD, &request);
        if (rank == 0)
            send_go(size - 1);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK(sum == triangle(size - 1) + size * step);
    }
}

CASE(irregular_and_neighbour_calls_in_a_loop)
{
    enum { ROOM = 600 };
    static int in[MOST_RANKS][ROOM], out[MOST_RANKS][ROOM];
    int sent[MOST_RANKS], received[MOST_RANKS], offsets[MOST_RANKS];
    MPI_Comm ring;
    CHECK(size <= MOST_RANKS);
    MPI_Cart_create(WORLD, 1, &size, (int[]){true}, false, &ring);
    for (int step = 0; step < 400; step++) {
        for (int peer = 0; peer < size; peer++) {
            sent[peer] = 1 + (7 * rank + 131 * peer + step) % ROOM;
            received[peer] = 1 + (7 * peer + 131 * rank + step) % ROOM;
            offsets[peer] = peer * ROOM;
            in[peer][sent[peer] - 1] = rank + step;
        }
        MPI_Alltoallv(in, sent, offsets, MPI_INT, out, received, offsets, MPI_INT, WORLD);
        for (int peer = 0; peer < size; peer++)
            CHECK(out[peer][received[peer] - 1] == peer + step);
        in[0][ROOM - 1] = rank - step;
        MPI_Neighbor_allgather(in, ROOM, MPI_INT, out, ROOM, MPI_INT, ring);
        CHECK(out[0][ROOM - 1] == (rank + size - 1) % size - step);
        CHECK(out[1][ROOM - 1] == (rank + 1) % size - step);
    }
    MPI_Comm_free(&ring);
}

/* The MPI libraries refuse such calls, so measuring must not try the host. */
CASE(one_buffer_for_both_sides_in_a_loop)
{
    enum { COUNT = 500 };
    int *data = allocate((size_t)size * COUNT, sizeof *data);
    for (int step = 0; step < 1500; step++) {
        data[COUNT - 1] = rank + step;
        MPI_Allreduce(data, data, COUNT, MPI_INT, MPI_SUM, WORLD);
        CHECK(data[COUNT - 1] == triangle(size - 1) + size * step);
        data[0] = rank - step;
        MPI_Allgather(data, COUNT, MPI_INT, data, COUNT, MPI_INT, WORLD);
        CHECK(data[(size_t)(size - 1) * COUNT] == size - 1 - step);
    }
    free(data);
}
