/* An ordinary MPI program, which knows nothing of libcoll. It makes the calls of a typical solver,
 * and prints for each its name, the microseconds that it takes, and a sum over its results. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 15, LONGEST = 1 << 17 };

static double input[LONGEST], output[LONGEST];
static int rank, size;

static void sum(int count)
{
    MPI_Allreduce(input, output, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void collect(int count)
{
    MPI_Allgather(input, count / size, MPI_DOUBLE, output, count / size, MPI_DOUBLE,
                  MPI_COMM_WORLD);
}

static void transpose(int count)
{
    MPI_Alltoall(input, count / size, MPI_DOUBLE, output, count / size, MPI_DOUBLE, MPI_COMM_WORLD);
}

static const struct phase {
    const char *name;
    void (*call)(int count);
    int count, calls;
} phases[] = {
    {"dot product (allreduce, 8 B)", sum, 1, 2000},
    {"histogram (allreduce, 8 KiB)", sum, 1 << 10, 500},
    {"gradients (allreduce, 1 MiB)", sum, LONGEST, 10},
    {"positions (allgather, 16 KiB in all)", collect, 1 << 11, 300},
    {"transpose (alltoall, 16 KiB a rank)", transpose, 1 << 11, 300},
};

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void run(const struct phase *work)
{
    double times[BATCHES] = {0}, total = 0;
    for (int batch = 0; batch < BATCHES; batch++) {
        for (int call = 0; call < work->calls; call++) {
            for (int i = 0; i < work->count; i++)
                input[i] = (rank + call + i) % 8;
            double start = MPI_Wtime();
            work->call(work->count);
            times[batch] += (MPI_Wtime() - start) / work->calls;
            for (int i = 0; i < work->count; i += 7)
                total += output[i];
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, times, BATCHES, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    qsort(times, BATCHES, sizeof *times, ascending);
    if (rank == 0)
        printf("%s\t%.3f\t%.0f\n", work->name, times[BATCHES / 2] * 1e6, total);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (size_t i = 0; i < sizeof phases / sizeof *phases; i++)
        run(&phases[i]);
    return MPI_Finalize();
}
