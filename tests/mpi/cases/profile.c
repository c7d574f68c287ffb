/* Programs whose time goes in known ways, for the report, COLL_COMPARE and COLL_TUNE. */
#include "mpi/cases/cases.h"

#include <dlfcn.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

enum { STALLER = 2, STEPS = 200 };

static void wait_for(MPI_Request request)
{
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void make_call(const char *name, MPI_Request persistent)
{
    int one = 1, all[16];
    MPI_Request request;
    if (strcmp(name, "barrier") == 0) {
        MPI_Barrier(WORLD);
    } else if (strcmp(name, "bcast") == 0) {
        MPI_Bcast(&one, 1, MPI_INT, STALLER, WORLD);
    } else if (strcmp(name, "gather_and_bcast") == 0) {
        MPI_Gather(&one, 1, MPI_INT, all, 1, MPI_INT, 0, WORLD);
        MPI_Bcast(&one, 1, MPI_INT, 0, WORLD);
    } else if (strcmp(name, "iallreduce") == 0) {
        MPI_Iallreduce(&one, all, 1, MPI_INT, MPI_SUM, WORLD, &request);
        wait_for(request);
    } else {
        MPI_Start(&persistent);
        wait_for(persistent);
    }
}

/* The stall begins once the other ranks have caught up, so that they wait for all of it. */
static void stall_for_a_second(void)
{
    if (rank != STALLER) {
        send_go(STALLER);
        return;
    }
    for (int other = 0; other < size; other++)
        if (other != STALLER)
            await_go(other);
    sleep(1);
}

/* One rank stalls twice, while another is last in all the other calls, by a little. */
CASE(rank_stalls)
{
    const char *name = getenv("CALL");
    CHECK(name);
    MPI_Request persistent;
    PERSISTENT(Barrier)(WORLD, MPI_INFO_NULL, &persistent);
    for (int step = 0; step < 80; step++) {
        if (step % 50 == 25)
            stall_for_a_second();
        usleep(rank == 1 ? 200 : 0);
        make_call(name, persistent);
    }
    MPI_Request_free(&persistent);
}

/* With modules/made_up_time.c. */
CASE(steps_on_made_up_time)
{
    void (*step)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, "made_up_step");
    CHECK(step);
    for (int i = 0; i < parameter("STEPS", STEPS); i++) {
        MPI_Barrier(WORLD);
        check_sum(WORLD, i);
        step();
    }
}

static NEVER_INLINE void trade_blocks(MPI_Comm comm, int *data)
{
    const int counts[] = {250, 250}, offsets[] = {0, 250};
    CHECK(MPI_Alltoallv(data, counts, offsets, MPI_INT, data + 500, counts, offsets, MPI_INT,
                        comm) == 0);
}

/* On four ranks. */
CASE(calls_on_several_communicators)
{
    MPI_Comm pair;
    MPI_Comm_split(WORLD, rank / 2, rank, &pair);
    MPI_Comm_set_name(pair, "pairs <b>");
    MPI_Datatype triple;
    MPI_Type_contiguous(3, MPI_DOUBLE, &triple);
    MPI_Type_commit(&triple);
    static int data[1000];
    for (int i = 0; i < 10; i++) {
        usleep(rank % 2 ? 20000 : 0);
        trade_blocks(pair, data);
        MPI_Bcast(data, 2, triple, 0, WORLD);
        MPI_Barrier(MPI_COMM_SELF);
    }
    MPI_Type_free(&triple);
    MPI_Comm_free(&pair);
}

/* Rank 1 ends the job once the report's file shows that rank 0 is stuck. */
CASE(ends_badly)
{
    for (int i = 0; i < 30; i++)
        check_sum(WORLD, i);
    if (rank != 1)
        MPI_Barrier(WORLD);
    CHECK(system("until grep -q barrier \"$COLL_REPORT\"; do sleep 0.05; done") == 0);
    if (parameter("ABORTS", 0))
        MPI_Abort(WORLD, 7);
    raise(SIGKILL);
}

/* Of malloc's main heap, which is the program's. */
CASE(calls_leave_the_heap_alone)
{
    check_sum(WORLD, 0);
    for (int i = 0; i < 1000; i++)
        check_sum(WORLD, i);
    void *top = sbrk(0);
    for (int i = 0; i < 20000; i++)
        check_sum(WORLD, i);
    CHECK(sbrk(0) == top);
    /* Freeing a long block would have raised the length from which malloc maps one. */
    size_t mapped = mallinfo2().hblks, bytes = (size_t)parameter("MAPPED_BYTES", 0);
    void *block = malloc(bytes);
    CHECK(block && mallinfo2().hblks == mapped + 1);
    free(block);
}

CASE(sums_long_vectors)
{
    enum { COUNT = 1000 };
    static double in[COUNT], out[COUNT];
    for (int step = 0; step < parameter("STEPS", 1500); step++) {
        for (int i = 0; i < COUNT; i++)
            in[i] = rank + step + i;
        MPI_Allreduce(in, out, COUNT, MPI_DOUBLE, MPI_SUM, WORLD);
        for (int i = 0; i < COUNT; i++)
            CHECK(out[i] == triangle(size - 1) + size * (step + i));
    }
}
