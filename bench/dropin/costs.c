/* What a preloaded libcoll costs a program of two ranks, beside its collectives. It prints one
 * "name value" a line for dropin.py. With an argument it only starts and stops, on any number of
 * ranks. */
#include "support/basics.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAIRS = 101 };
static bool on_host;
static int rank;
#define EITHER(function) (on_host ? P##function : (function))

static void use_a_communicator(void)
{
    MPI_Comm comm;
    int value = 1;
    EITHER(MPI_Comm_dup)(MPI_COMM_WORLD, &comm);
    EITHER(MPI_Allreduce)(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, comm);
    EITHER(MPI_Comm_free)(&comm);
}

static void ping_pong(void)
{
    MPI_Request requests[2];
    double out = 0, in;
    MPI_Irecv(&in, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
    if (rank == 1)
        EITHER(MPI_Wait)(&requests[0], MPI_STATUS_IGNORE);
    MPI_Isend(&out, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
    EITHER(MPI_Waitall)(2, requests, (MPI_Status[2]){{0}});
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median, over alternating batches, of libcoll's time over the host's. */
static double ratio_of(void (*step)(void), int steps)
{
    double ratios[PAIRS];
    for (int pair = 0; pair < PAIRS; pair++) {
        double took[2];
        for (int turn = 0; turn < 2; turn++) {
            on_host = (pair + turn) % 2;
            step();
            double start = seconds_now();
            for (int i = 0; i < steps; i++)
                step();
            took[on_host] = seconds_now() - start;
        }
        ratios[pair] = took[false] / took[true];
    }
    qsort(ratios, PAIRS, sizeof *ratios, ascending);
    return ratios[PAIRS / 2];
}

static long kib_in(const char *path, const char *key)
{
    long found = 0;
    FILE *file = fopen(path, "r");
    for (char line[256]; file && fgets(line, sizeof line, file);)
        if (strncmp(line, key, strlen(key)) == 0)
            found = strtol(line + strlen(key), NULL, 10);
    if (file)
        fclose(file);
    return found;
}

/* The ranks' own memory, and all the machine's shared memory, whether a process has mapped it or
 * not. */
static double memory_of_node(void)
{
    long own =
        kib_in("/proc/self/smaps_rollup", "Pss:") - kib_in("/proc/self/smaps_rollup", "Pss_Shmem:");
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    long shared = kib_in("/proc/meminfo", "Shmem:");
    MPI_Barrier(MPI_COMM_WORLD);
    return (double)(own + shared) / 1024;
}

int main(int argc, char **argv)
{
    double start = seconds_now();
    MPI_Init(&argc, &argv);
    double init = seconds_now() - start;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    /* From the first nonblocking call on, the helper runs and every wait looks its requests up. */
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &init, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    double memory = memory_of_node();
    if (rank == 0)
        printf("init_ms %f\nnode_mib %f\n", 1e3 * init, memory);
    if (argc == 1) {
        double communicator = ratio_of(use_a_communicator, 100),
               latency = ratio_of(ping_pong, 2000);
        if (rank == 0)
            printf("communicator %f\nlatency %f\n", communicator, latency);
    }
    return MPI_Finalize();
}
