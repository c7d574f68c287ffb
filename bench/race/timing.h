/* What the benchmarks patterns.c and probe.c share to race libcoll against the host MPI. They run
 * with libcoll preloaded, so MPI_X is libcoll's and PMPI_X the host's, and time pairs of batches,
 * one on each. The variables are static, so only one file of a program may include this header. */
#ifndef BENCH_RACE_TIMING_H
#define BENCH_RACE_TIMING_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { PAIRS = 9, MOST_SIZES = 32 };

static int on_host, rank, size;
static long warm_calls;
#define EITHER(function) (on_host ? P##function : (function))

static inline double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static inline double slowest(double mine)
{
    double all;
    PMPI_Allreduce(&mine, &all, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return all;
}

/* Whether a side that has made so many untimed calls since `start` should make more. Collective. */
static inline int is_warming(long calls, double start)
{
    return calls < warm_calls && slowest(now() - start) < (on_host ? 0.1 : 0.5);
}

static inline int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline double median(double values[PAIRS])
{
    qsort(values, PAIRS, sizeof *values, ascending);
    return values[PAIRS / 2];
}

/* Prints one result. took[0] has the seconds of libcoll's batch in each pair, and took[1] the
 * host's. */
static inline void print_cell(const char *name, long bytes, double took[2][PAIRS])
{
    double speedups[PAIRS];
    for (int pair = 0; pair < PAIRS; pair++)
        speedups[pair] = took[1][pair] / took[0][pair];
    if (rank == 0)
        printf("cell %s %ld %.3f %.3f %.3f\n", name, bytes, 1e6 * median(took[1]),
               1e6 * median(took[0]), median(speedups));
    fflush(stdout);
}

typedef struct size_list {
    long of[MOST_SIZES], largest;
    int count;
} size_list;

/* Starts MPI, and reads the sizes from a command line of SECONDS NAME[,...] BYTES[,...] WARM_CALLS.
 */
static inline size_list start_race(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (argc != 5) {
        fprintf(stderr, "usage: %s SECONDS_PER_CELL NAME[,...] BYTES[,...] WARM_CALLS\n", argv[0]);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    warm_calls = atol(argv[4]);
    size_list sizes = {.largest = 8};
    for (char *word = strtok(argv[3], ","); word && sizes.count < MOST_SIZES;
         word = strtok(NULL, ","), sizes.count++)
        if ((sizes.of[sizes.count] = atol(word)) > sizes.largest)
            sizes.largest = sizes.of[sizes.count];
    if (rank == 0)
        printf("ranks %d\n", size);
    return sizes;
}

#endif
