/* Races a preloaded library (MPI_*) against its host MPI (PMPI_*) inside one job, in alternating
 * batches, so both meet the same machine. With nothing preloaded every ratio is near 1.
 *
 * Each call gets newly written input and its output is read afterwards, so no library profits from
 * buffers that never change. Only the call is timed. Roots rotate, so a rooted collective cannot
 * run ahead of its receivers. Every element is checked in the first and the last calls.
 *
 * usage: probe SECONDS_PER_CELL COLLECTIVE[,...] BYTES[,...] WARM_CALLS
 * prints: cell COLLECTIVE BYTES HOST_US PRELOADED_US SPEEDUP    (medians over the pairs of batches;
 *         a batch's figure is the slowest rank's mean time per call)
 * BYTES is the whole vector for bcast, reductions and scan, and one rank's block for the others. */
#include "bench/race/timing.h"

enum {
    BARRIER,
    BCAST,
    REDUCE,
    ALLREDUCE,
    GATHER,
    SCATTER,
    ALLGATHER,
    ALLTOALL,
    ALLTOALLV,
    REDUCE_SCATTER,
    SCAN,
    IALLREDUCE,
    KINDS
};
static const char *const names[KINDS] = {"barrier",   "bcast",          "reduce",    "allreduce",
                                         "gather",    "scatter",        "allgather", "alltoall",
                                         "alltoallv", "reduce_scatter", "scan",      "iallreduce"};

static int *counts, *displs;
static double *in, *out;
static volatile unsigned long sink;

static double value(int owner, long step, int i)
{
    return (double)(owner * 7 + (int)(step % 97) + i);
}

static int in_count(int kind, int n, int root)
{
    if (kind == BARRIER || ((kind == BCAST || kind == SCATTER) && rank != root))
        return 0;
    return kind == SCATTER || kind == ALLTOALL || kind == ALLTOALLV || kind == REDUCE_SCATTER
               ? n * size
               : n;
}

static int out_count(int kind, int n, int root)
{
    if (kind == BARRIER || (kind == BCAST && rank == root))
        return 0;
    if ((kind == REDUCE || kind == GATHER) && rank != root)
        return 0;
    return kind == GATHER || kind == ALLGATHER || kind == ALLTOALL || kind == ALLTOALLV ? n * size
                                                                                        : n;
}

static double sum_over(int ranks, long step, int i)
{
    double sum = 0;
    for (int r = 0; r < ranks; r++)
        sum += value(r, step, i);
    return sum;
}

static double expected(int kind, int n, int root, long step, int i)
{
    switch (kind) {
    case BCAST:
        return value(root, step, i);
    case GATHER:
    case ALLGATHER:
        return value(i / n, step, i % n);
    case SCATTER:
        return value(root, step, rank * n + i);
    case ALLTOALL:
    case ALLTOALLV:
        return value(i / n, step, rank * n + i % n);
    case REDUCE_SCATTER:
        return sum_over(size, step, rank * n + i);
    case SCAN:
        return sum_over(rank + 1, step, i);
    default:
        return sum_over(size, step, i);
    }
}

static void call(int kind, int n, int root)
{
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Datatype t = MPI_DOUBLE;
    MPI_Request request;
    switch (kind) {
    case BARRIER:
        EITHER(MPI_Barrier)(world);
        break;
    case BCAST:
        EITHER(MPI_Bcast)(rank == root ? in : out, n, t, root, world);
        break;
    case REDUCE:
        EITHER(MPI_Reduce)(in, out, n, t, MPI_SUM, root, world);
        break;
    case ALLREDUCE:
        EITHER(MPI_Allreduce)(in, out, n, t, MPI_SUM, world);
        break;
    case GATHER:
        EITHER(MPI_Gather)(in, n, t, out, n, t, root, world);
        break;
    case SCATTER:
        EITHER(MPI_Scatter)(in, n, t, out, n, t, root, world);
        break;
    case ALLGATHER:
        EITHER(MPI_Allgather)(in, n, t, out, n, t, world);
        break;
    case ALLTOALL:
        EITHER(MPI_Alltoall)(in, n, t, out, n, t, world);
        break;
    case ALLTOALLV:
        EITHER(MPI_Alltoallv)(in, counts, displs, t, out, counts, displs, t, world);
        break;
    case REDUCE_SCATTER:
        EITHER(MPI_Reduce_scatter_block)(in, out, n, t, MPI_SUM, world);
        break;
    case SCAN:
        EITHER(MPI_Scan)(in, out, n, t, MPI_SUM, world);
        break;
    default:
        EITHER(MPI_Iallreduce)(in, out, n, t, MPI_SUM, world, &request);
        EITHER(MPI_Wait)(&request, MPI_STATUS_IGNORE);
    }
}

/* One call with new input; returns the seconds that it took. */
static double step_once(int kind, int n, long step, int check)
{
    int root = (int)(step % size), writes = in_count(kind, n, root),
        reads = out_count(kind, n, root);
    double base = value(rank, step, 0);
    for (int i = 0; i < writes; i++)
        in[i] = base + i;
    /* A rooted call has no work for one side, so the ranks meet first where filling takes long. */
    if (n >= 512)
        PMPI_Barrier(MPI_COMM_WORLD);
    double start = now();
    call(kind, n, root);
    double took = now() - start;
    unsigned long seen = 0;
    for (int i = 0; i < reads; i += 8)
        seen += out[i] > 0;
    sink = seen;
    for (int i = 0; check && i < reads; i++)
        if (out[i] != expected(kind, n, root, step, i)) {
            fprintf(stderr, "WRONG RESULT from %s: %s, %d doubles, rank %d, element %d\n",
                    on_host ? "the host" : "the preloaded library", names[kind], n, rank, i);
            MPI_Abort(MPI_COMM_WORLD, 3);
        }
    return took;
}

static double batch(int kind, int n, long calls, int check)
{
    static long step;
    double total = 0;
    for (long i = 0; i < calls; i++)
        total += step_once(kind, n, step++, check);
    return slowest(total / (double)calls);
}

static void measure(int kind, long bytes, double seconds)
{
    int n = (int)(bytes / 8);
    for (int r = 0; r < size; r++)
        counts[r] = n, displs[r] = r * n;
    long calls[2];
    for (on_host = 0; on_host < 2; on_host++) {
        batch(kind, n, size, 1);
        double start = now();
        for (long done = 0; is_warming(done, start); done += size)
            batch(kind, n, size, 0);
        start = now();
        batch(kind, n, size, 0);
        calls[on_host] = size * ((long)(seconds / (2 * PAIRS) / slowest(now() - start)) + 1);
    }
    double took[2][PAIRS];
    for (int pair = 0; pair < PAIRS; pair++) {
        for (int turn = 0; turn < 2; turn++) {
            on_host = (pair + turn) % 2;
            took[on_host][pair] = batch(kind, n, calls[on_host], 0);
        }
    }
    on_host = 0;
    batch(kind, n, size, 1);
    print_cell(names[kind], bytes, took);
}

int main(int argc, char **argv)
{
    size_list sizes = start_race(argc, argv);
    in = malloc((size_t)sizes.largest * (size_t)size);
    out = malloc((size_t)sizes.largest * (size_t)size);
    counts = malloc((size_t)size * sizeof *counts);
    displs = malloc((size_t)size * sizeof *displs);
    if (!in || !out || !counts || !displs)
        MPI_Abort(MPI_COMM_WORLD, 2);
    for (char *s = strtok(argv[2], ","); s; s = strtok(NULL, ",")) {
        int kind = 0;
        while (kind < KINDS && strcmp(names[kind], s) != 0)
            kind++;
        if (kind == KINDS) {
            fprintf(stderr, "unknown collective: %s\n", s);
            MPI_Abort(MPI_COMM_WORLD, 2);
        }
        if (kind == BARRIER)
            measure(kind, 0, atof(argv[1]));
        for (int c = 0; kind != BARRIER && c < sizes.count; c++)
            measure(kind, sizes.of[c], atof(argv[1]));
    }
    MPI_Finalize();
    return 0;
}
