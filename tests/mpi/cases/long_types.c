/* Long calls whose types have holes, and that must do without a second copy of the data. */
#include "mpi/cases/cases.h"

#include <stdlib.h>

/* A block is ROWS rows of USED ints, each with a hole after it. */
enum { ROWS = 6000, USED = 1000, ROW = USED + 24, BLOCK = ROWS * ROW, HOLE = -7, MOST_RANKS = 4 };

static int *in, *out;

static int value(int sender, int receiver, long i)
{
    return i % ROW < USED ? (int)i * 16 + sender * 4 + receiver : HOLE;
}

static void fill(void)
{
    for (int other = 0; other < size; other++) {
        for (long i = 0; i < BLOCK; i++) {
            in[other * (long)BLOCK + i] = value(rank, other, i) - (i % ROW >= USED);
            out[other * (long)BLOCK + i] = HOLE;
        }
    }
}

static void check_and_clear(int place, int sender, int receiver)
{
    for (long i = 0; i < BLOCK; i++) {
        CHECK(out[place * (long)BLOCK + i] == value(sender, receiver, i));
        out[place * (long)BLOCK + i] = HOLE;
    }
}

static MPI_Datatype start(void)
{
    CHECK(size <= MOST_RANKS);
    in = allocate((size_t)size * BLOCK, sizeof *in);
    out = allocate((size_t)size * BLOCK, sizeof *out);
    fill();
    MPI_Datatype rows, block;
    MPI_Type_vector(ROWS, USED, ROW, MPI_INT, &rows);
    MPI_Type_create_resized(rows, 0, BLOCK * sizeof(int), &block);
    MPI_Type_free(&rows);
    MPI_Type_commit(&block);
    return block;
}

static void end(MPI_Datatype block)
{
    MPI_Type_free(&block);
    free(in);
    free(out);
}

/* A block has 23 MiB. The pool, the network's buffers and the segments take less than that. */
CASE(long_calls_with_holes_take_little_memory)
{
    MPI_Datatype block = start(), types[MOST_RANKS];
    int ones[MOST_RANKS], offsets[MOST_RANKS];
    /* Over RDMA, UCX fills its receive queues at the first message, whatever its length. */
    MPI_Barrier(MPI_COMM_WORLD);
    long before = peak_mib();
    MPI_Bcast(rank ? out : in, 1, block, 0, MPI_COMM_WORLD);
    if (rank)
        check_and_clear(0, 0, 0);
    MPI_Scatter(in, 1, block, out, 1, block, 0, MPI_COMM_WORLD);
    check_and_clear(0, 0, rank);
    MPI_Allgather(in, 1, block, out, 1, block, MPI_COMM_WORLD);
    for (int other = 0; other < size; other++) {
        check_and_clear(other, other, 0);
        ones[other] = 1;
        offsets[other] = other * BLOCK * (int)sizeof(int);
        types[other] = block;
    }
    MPI_Alltoallw(in, ones, offsets, types, out, ones, offsets, types, MPI_COMM_WORLD);
    for (int other = 0; other < size; other++)
        check_and_clear(other, other, rank);
    MPI_Alltoall(in, 1, block, out, 1, block, MPI_COMM_WORLD);
    MPI_Alltoall(MPI_IN_PLACE, 0, block, out, 1, block, MPI_COMM_WORLD);
    for (int other = 0; other < size; other++)
        check_and_clear(other, rank, other);
    MPI_Request request;
    MPI_Ibcast(rank ? out : in, 1, block, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank)
        check_and_clear(0, 0, 0);
    MPI_Gatherv(in, 1, block, out, (int[]){1, 1, 1, 1}, (int[]){0, 1, 2, 3}, block, 0,
                MPI_COMM_WORLD);
    for (int other = 0; rank == 0 && other < size; other++)
        check_and_clear(other, other, 0);
    MPI_Scatterv(in, (int[]){1, 1, 1, 1}, (int[]){0, 1, 2, 3}, block, out, 1, block, 0,
                 MPI_COMM_WORLD);
    check_and_clear(0, 0, rank);
    CHECK(peak_mib() - before < 22);
    end(block);
}
