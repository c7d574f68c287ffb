/* The bits of sums, against the balanced tree over ranks: ((0 + 1) + (2 + 3)) + ... */
#include "harness/random.h"
#include "mpi/cases/cases.h"

#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

/* Of many magnitudes, so that most orders give other bits. */
static float term_of(int giver, int index)
{
    uint64_t seed = (uint64_t)giver << 32 | (uint64_t)index;
    float numerator = (float)(random_below(&seed, 2001) - 1000);
    return numerator / (float)(1 + random_below(&seed, 1U << random_below(&seed, 12)));
}

static float tree_sum(int first, int givers, int index)
{
    float sums[64] = {0};
    CHECK(givers <= (int)LENGTH(sums));
    for (int i = 0; i < givers; i++)
        sums[i] = term_of(first + i, index);
    for (int step = 1; step < givers; step *= 2)
        for (int left = 0; left + step < givers; left += 2 * step)
            sums[left] += sums[left + step];
    return sums[0];
}

/* A scan adds the largest subtrees before a rank from left to right, and then the rank's own. */
static float prefix_sum(int index)
{
    float sum = 0;
    for (int width = 64; width; width /= 2)
        if (rank & width)
            sum += tree_sum(rank & ~(2 * width - 1), width, index);
    return sum + term_of(rank, index);
}

static void check_sums(const float *sums, int count, int first_index)
{
    for (int i = 0; i < count; i++)
        CHECK(sums[i] == tree_sum(0, size, first_index + i));
}

static void sum_in_every_way(int count, MPI_Datatype type)
{
    float *in = allocate((size_t)count, sizeof *in), *out = allocate((size_t)count, sizeof *out);
    for (int i = 0; i < count; i++)
        in[i] = term_of(rank, i);
    MPI_Allreduce(in, out, count, type, MPI_SUM, WORLD);
    check_sums(out, count, 0);
    MPI_Reduce(in, out, count, type, MPI_SUM, count % size, WORLD);
    check_sums(out, rank == count % size ? count : 0, 0);
    MPI_Reduce_scatter_block(in, out, count / size, type, MPI_SUM, WORLD);
    check_sums(out, count / size, rank * (count / size));
    MPI_Scan(in, out, count, type, MPI_SUM, WORLD);
    for (int i = 0; i < count; i++)
        CHECK(out[i] == prefix_sum(i));
    free(in);
    free(out);
}

CASE(sums_follow_the_tree_over_ranks)
{
    for (int count = parameter("LONGEST", 2048) / (int)sizeof(float); count; count /= 7)
        sum_in_every_way(count, MPI_FLOAT);
}

CASE(a_fortran_90_type_follows_the_tree)
{
    MPI_Datatype single;
    MPI_Type_create_f90_real(6, 30, &single);
    sum_in_every_way(100, single);
}

/* While libcoll tries one algorithm after another. */
CASE(a_long_sum_keeps_its_bits)
{
    enum { COUNT = 5000 };
    static float in[COUNT], first[COUNT], out[COUNT];
    for (int i = 0; i < COUNT; i++)
        in[i] = term_of(rank, i);
    MPI_Allreduce(in, first, COUNT, MPI_FLOAT, MPI_SUM, WORLD);
    for (int step = 0; step < 300; step++) {
        MPI_Allreduce(in, out, COUNT, MPI_FLOAT, MPI_SUM, WORLD);
        for (int i = 0; i < COUNT; i++)
            CHECK(out[i] == first[i]);
    }
}
