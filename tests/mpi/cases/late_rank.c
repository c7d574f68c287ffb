/* What the other ranks get done before a late one comes. */
#include "mpi/cases/cases.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { LATE = 1, EACH = 50 };

static bool has_blocks_of_the_early(const volatile int *out)
{
    for (int other = 0; other < size; other++)
        if (other != LATE && out[(other + 1) * EACH - 1] != other + 1)
            return false;
    return true;
}

/* It looks into the buffer of a pending call, which a program may not. */
CASE(early_ranks_trade_their_blocks_before_a_late_one_comes)
{
    int *in = allocate((size_t)size * EACH, sizeof *in), *counts = allocate(size, sizeof *counts),
        *offsets = allocate(size, sizeof *offsets);
    for (int i = 0; i < size * EACH; i++) {
        in[i] = rank + 1;
        counts[i / EACH] = EACH;
        offsets[i / EACH] = i / EACH * EACH;
    }
    for (int kind = 0; kind < 3; kind++) {
        int *out = allocate((size_t)size * EACH, sizeof *out), done = false;
        for (int other = 0; rank == LATE && other < size; other++)
            if (other != LATE)
                await_go(other);
        MPI_Request request;
        if (kind == 0)
            MPI_Iallgather(in, EACH, MPI_INT, out, EACH, MPI_INT, MPI_COMM_WORLD, &request);
        else if (kind == 1)
            MPI_Ialltoall(in, EACH, MPI_INT, out, EACH, MPI_INT, MPI_COMM_WORLD, &request);
        else
            MPI_Ialltoallv(in, counts, offsets, MPI_INT, out, counts, offsets, MPI_INT,
                           MPI_COMM_WORLD, &request);
        while (rank != LATE && !has_blocks_of_the_early(out) && !done)
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        CHECK(!done);
        if (rank != LATE)
            send_go(LATE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int i = 0; i < size * EACH; i++)
            CHECK(out[i] == i / EACH + 1);
        free(out);
    }
    free(in);
    free(counts);
    free(offsets);
}

static void *overwrite_the_log(void *stop)
{
    for (; !*(atomic_bool *)stop; usleep(100000))
        for (int i = 0; i < 2000; i++)
            MPI_Barrier(MPI_COMM_SELF);
    return NULL;
}

CASE(long_scatter_waits_beside_a_busy_thread)
{
    char *blocks = allocate((size_t)(rank ? 1 : size), MIB);
    atomic_bool stop = false;
    pthread_t other;
    CHECK(rank % 2 == 0 || pthread_create(&other, NULL, overwrite_the_log, &stop) == 0);
    if (rank == size - 1)
        sleep(3);
    MPI_Scatter(blocks, MIB, MPI_BYTE, rank ? blocks : MPI_IN_PLACE, MIB, MPI_BYTE, 0,
                MPI_COMM_WORLD);
    stop = true;
    CHECK(rank % 2 == 0 || pthread_join(other, NULL) == 0);
    free(blocks);
}
