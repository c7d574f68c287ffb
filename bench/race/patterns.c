/* Races a preloaded library (MPI_*) against its host MPI (PMPI_*) on the ways in which applications
 * call collectives: fixed roots, sizes that change, derived types, sparse exchanges, many requests,
 * short-lived communicators, late ranks. Where probe.c times one call, this times the whole loop,
 * so nothing is gained by moving work out of the call or onto another rank.
 *
 * Each step writes every cache line of its input and reads every line of its output. Before and
 * after the race, full inputs go through both libraries, and the outputs must be equal.
 *
 * usage: patterns SECONDS_PER_CELL PATTERN[,...] BYTES[,...] WARM_CALLS
 * prints: cell PATTERN BYTES HOST_US PRELOADED_US SPEEDUP    (medians over the pairs of batches)
 * BYTES is the vector of a bcast or a reduction, and about one rank's block elsewhere. */
#include "bench/race/timing.h"

#include <stddef.h>
#include <stdint.h>

enum { MOST_RANKS = 256, BUCKETS = 16, LINE = 8 };
#define WORLD MPI_COMM_WORLD

typedef struct {
    double position[3];
    int id;
    double weight;
} particle; /* this struct has a hole */

static int checking, n; /* n: doubles in BYTES */
static int counts[2][MOST_RANKS], displs[2][MOST_RANKS], ones[MOST_RANKS], zeros[MOST_RANKS];
static double *in, *out;
static uint64_t digest;
static MPI_Status statuses[BUCKETS];
static MPI_Comm ring, row[2];
static MPI_Datatype particle_type, column_type, slabs[2][MOST_RANKS], faces[2];
static MPI_Op larger_magnitude;
static int side; /* the side of the square that column_type, slabs and faces cut up */

/* The same number from 0 to limit on every rank that gives the same a, b and step. */
static int draw(long step, int a, int b, int limit)
{
    uint64_t x =
        ((uint64_t)step * 1000003 + (uint64_t)a * 1009 + (uint64_t)b) * 0x9E3779B97F4A7C15u;
    return (int)(((x ^ x >> 29) * 0xBF58476D1CE4E5B9u >> 33) % ((uint64_t)limit + 1));
}

static void fill(double *at, long count, long step)
{
    for (long i = 0; i < count; i += checking ? 1 : LINE)
        at[i] = (double)(rank * 7L + step % 97 + i % 1021);
}

static void use(const double *at, long count)
{
    uint64_t sum = 0, bits;
    for (long i = 0; i < count; i += checking ? 1 : LINE) {
        memcpy(&bits, at + i, 8);
        sum = checking ? sum * 31 + bits + (bits >> 32) : sum + bits;
    }
    digest = digest * 31 + sum;
}

static void work(int rounds)
{
    static volatile double x = 1;
    for (int i = 0; i < rounds; i++)
        x = x * 0.999 + 0.001;
}

static int lay_out(int which)
{
    int total = 0;
    for (int r = 0; r < size; r++)
        displs[which][r] = total, total += counts[which][r];
    return total;
}

/* A master hands out parameters and gets a sum back; the root never changes. */
static void master(long step)
{
    if (rank == 0)
        fill(out, n, step);
    EITHER(MPI_Bcast)(out, n, MPI_DOUBLE, 0, WORLD);
    use(out, n);
    double mine = out[0] + rank, sum = 0;
    EITHER(MPI_Reduce)(&mine, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, WORLD);
    use(&sum, rank == 0);
}

static void tally(long step)
{
    fill(in, n, step);
    EITHER(MPI_Reduce)(in, out, n, MPI_DOUBLE, MPI_SUM, 0, WORLD);
    use(out, rank == 0 ? n : 0);
}

static void density(long step)
{
    fill(out, n, step);
    EITHER(MPI_Allreduce)(MPI_IN_PLACE, out, n, MPI_DOUBLE, MPI_SUM, WORLD);
    use(out, n);
}

/* Output through rank 0: the counts, then blocks whose sizes change with every step. */
static void snapshot(long step)
{
    int mine = draw(step, rank, 0, 2 * n);
    fill(in, mine, step);
    EITHER(MPI_Gather)(&mine, 1, MPI_INT, counts[1], 1, MPI_INT, 0, WORLD);
    int total = rank == 0 ? lay_out(1) : 0;
    EITHER(MPI_Gatherv)(in, mine, MPI_DOUBLE, out, counts[1], displs[1], MPI_DOUBLE, 0, WORLD);
    use(out, total);
}

static void replicate(long step)
{
    for (int r = 0; r < size; r++)
        counts[1][r] = draw(step, r, 0, 2 * n);
    int total = lay_out(1);
    fill(in, counts[1][rank], step);
    EITHER(MPI_Allgatherv)
    (in, counts[1][rank], MPI_DOUBLE, out, counts[1], displs[1], MPI_DOUBLE, WORLD);
    use(out, total);
}

/* Particles move to the two neighbours alone, through an alltoall of counts and an alltoallv. */
static void migrate(long step)
{
    for (int r = 0; r < size; r++) {
        int near = r == (rank + 1) % size || r == (rank + size - 1) % size;
        counts[0][r] = near ? draw(step, rank, r, 2 * n) : 0;
    }
    fill(in, lay_out(0), step);
    EITHER(MPI_Alltoall)(counts[0], 1, MPI_INT, counts[1], 1, MPI_INT, WORLD);
    int total = lay_out(1);
    EITHER(MPI_Alltoallv)
    (in, counts[0], displs[0], MPI_DOUBLE, out, counts[1], displs[1], MPI_DOUBLE, WORLD);
    use(out, total);
}

/* A distributed FFT's transpose, with subarray types and no packing by the program. */
static void transpose(long step)
{
    fill(in, (long)side * side * size, step);
    EITHER(MPI_Alltoallw)(in, ones, zeros, slabs[0], out, ones, zeros, slabs[1], WORLD);
    use(out, (long)side * side * size);
}

/* A strided block of a matrix goes to all, from each rank in turn. */
static void submatrix(long step)
{
    int root = (int)(step % size);
    if (rank == root)
        fill(out, 2L * side * side, step);
    EITHER(MPI_Bcast)(out, 1, column_type, root, WORLD);
    for (int i = 0; i < side; i++)
        use(out + 2L * i * side, side);
}

static void particles(long step)
{
    int each = n / 5 + 1;
    particle *got = (particle *)out;
    fill(in, 5L * each, step);
    EITHER(MPI_Allgather)(in, each, particle_type, got, each, particle_type, WORLD);
    for (long i = 0; i < (long)each * size; i += checking ? 1 : 2)
        use(&got[i].weight, 1);
}

static void halo(long step)
{
    fill(in, 2L * n, step);
    EITHER(MPI_Neighbor_alltoall)(in, n, MPI_DOUBLE, out, n, MPI_DOUBLE, ring);
    use(out, 2L * n);
}

/* A halo exchange, straight from the strided faces of a grid. */
static void ghosts(long step)
{
    MPI_Aint at[2] = {0, (MPI_Aint)(side * sizeof(double))};
    fill(in, 2L * side * side, step);
    EITHER(MPI_Neighbor_alltoallw)(in, ones, at, faces, out, ones, at, faces, ring);
    use(out, 2L * side * side);
}

/* Gradients in buckets: many requests at once, of BYTES together. */
static void buckets(long step)
{
    MPI_Request requests[BUCKETS];
    int each = n / BUCKETS + 1;
    for (int b = 0; b < BUCKETS; b++) {
        fill(in + (long)b * each, each, step);
        EITHER(MPI_Iallreduce)
        (in + (long)b * each, out + (long)b * each, each, MPI_DOUBLE, MPI_SUM, WORLD, &requests[b]);
    }
    EITHER(MPI_Waitall)(BUCKETS, requests, statuses);
    use(out, (long)each * BUCKETS);
}

/* A Krylov step: a halo by point-to-point messages, then two dot products. */
static void krylov(long step)
{
    MPI_Request requests[4];
    int peers[2] = {(rank + size - 1) % size, (rank + 1) % size};
    fill(in, 2L * n, step);
    for (int i = 0; i < 2; i++) {
        EITHER(MPI_Irecv)(out + (long)i * n, n, MPI_DOUBLE, peers[i], i, WORLD, &requests[i]);
        EITHER(MPI_Isend)(in + (long)i * n, n, MPI_DOUBLE, peers[i], !i, WORLD, &requests[2 + i]);
    }
    EITHER(MPI_Waitall)(4, requests, statuses);
    use(out, 2L * n);
    for (int i = 0; i < 2; i++) {
        double mine = out[(long)i * n], dot;
        EITHER(MPI_Allreduce)(&mine, &dot, 1, MPI_DOUBLE, MPI_SUM, WORLD);
        use(&dot, 1);
    }
}

/* A factorization on rows of a process grid: a pivot search, and a panel that shrinks. */
static void panels(long step)
{
    MPI_Comm comm = row[on_host];
    int me, members, length = 1 + (int)((2L * n * (997 - step % 997)) / 997);
    PMPI_Comm_rank(comm, &me);
    PMPI_Comm_size(comm, &members);
    struct {
        double value;
        int owner;
    } mine = {draw(step, rank, 0, 999), me}, pivot;
    EITHER(MPI_Allreduce)(&mine, &pivot, 1, MPI_DOUBLE_INT, MPI_MAXLOC, comm);
    if (me == pivot.owner)
        fill(out, length, step);
    EITHER(MPI_Bcast)(out, length, MPI_DOUBLE, pivot.owner, comm);
    use(out, length);
}

/* A library call that takes its own communicator, uses it three times, and frees it. */
static void library(long step)
{
    MPI_Comm own;
    EITHER(MPI_Comm_dup)(WORLD, &own);
    fill(in, n, step);
    EITHER(MPI_Barrier)(own);
    EITHER(MPI_Allreduce)(in, out, n, MPI_DOUBLE, MPI_SUM, own);
    EITHER(MPI_Bcast)(out, 1, MPI_DOUBLE, 0, own);
    use(out, n);
    EITHER(MPI_Comm_free)(&own);
}

/* One rank, another each step, has more to do before the sum. */
static void straggler(long step)
{
    fill(in, n, step);
    if (draw(step, 0, 0, size - 1) == rank)
        work(200 + n / 8);
    EITHER(MPI_Allreduce)(in, out, n, MPI_DOUBLE, MPI_SUM, WORLD);
    use(out, n);
}

static void keep_larger(void *from, void *into, int *count, MPI_Datatype *type)
{
    (void)type;
    const double *a = from;
    double *b = into;
    (void)type;
    for (int i = 0; i < *count; i++)
        b[i] = a[i] * a[i] > b[i] * b[i] ? a[i] : b[i];
}

static void own_op(long step)
{
    fill(in, n, step);
    EITHER(MPI_Allreduce)(in, out, n, MPI_DOUBLE, larger_magnitude, WORLD);
    use(out, n);
}

static const struct {
    const char *name;
    void (*step)(long);
} patterns[] = {{"master", master},       {"tally", tally},         {"density", density},
                {"snapshot", snapshot},   {"replicate", replicate}, {"migrate", migrate},
                {"transpose", transpose}, {"submatrix", submatrix}, {"particles", particles},
                {"halo", halo},           {"ghosts", ghosts},       {"buckets", buckets},
                {"krylov", krylov},       {"panels", panels},       {"library", library},
                {"straggler", straggler}, {"own_op", own_op}};
enum { PATTERNS = sizeof patterns / sizeof *patterns };

static void make_types(void)
{
    for (side = 1; (side + 1) * (side + 1) <= n; side++) {
    }
    MPI_Type_vector(side, side, 2 * side, MPI_DOUBLE, &column_type);
    MPI_Type_commit(&column_type);
    faces[0] = faces[1] = column_type;
    for (int r = 0; r < size; r++)
        for (int cut = 0; cut < 2; cut++) {
            int whole[2] = {side, side}, part[2] = {side, side}, start[2] = {0, 0};
            whole[!cut] *= size, start[!cut] = r * side;
            MPI_Type_create_subarray(2, whole, part, start, MPI_ORDER_C, MPI_DOUBLE,
                                     &slabs[cut][r]);
            MPI_Type_commit(&slabs[cut][r]);
        }
}

static void free_types(void)
{
    MPI_Type_free(&column_type);
    for (int r = 0; r < 2 * size; r++)
        MPI_Type_free(&slabs[r % 2][r / 2]);
}

static double batch(void (*step)(long), long first, long steps)
{
    PMPI_Barrier(WORLD);
    double start = now();
    for (long i = 0; i < steps; i++)
        step(first + i);
    return slowest((now() - start) / (double)steps);
}

static void compare_with_host(int pattern, long first)
{
    uint64_t digests[2];
    checking = 1;
    for (on_host = 0; on_host < 2; on_host++) {
        digest = 0;
        memset(out, 0, sizeof *out * (size_t)(2 * n + 64) * (size_t)size);
        batch(patterns[pattern].step, first, 2);
        digests[on_host] = digest;
    }
    checking = 0;
    if (digests[0] != digests[1]) {
        fprintf(stderr, "RESULTS DIFFER: %s, %d doubles, rank %d\n", patterns[pattern].name, n,
                rank);
        MPI_Abort(WORLD, 3);
    }
}

static void measure(int pattern, long bytes, double seconds)
{
    void (*step)(long) = patterns[pattern].step;
    n = (int)(bytes / 8);
    make_types();
    compare_with_host(pattern, 0);
    double slower = 0, took[2][PAIRS];
    for (on_host = 0; on_host < 2; on_host++) {
        double start = now();
        for (long done = 0; is_warming(done, start); done += 20)
            batch(step, 1000000 + done, 20);
        double each = batch(step, 2, 3);
        slower = each > slower ? each : slower;
    }
    long steps = 2 + (long)(seconds / (2 * PAIRS) / slower); /* both libraries run the same steps */
    for (int pair = 0; pair < PAIRS; pair++) {
        for (int turn = 0; turn < 2; turn++) {
            on_host = (pair + turn) % 2;
            took[on_host][pair] = batch(step, 5 + pair * (steps + 101), steps);
        }
    }
    compare_with_host(pattern, 500);
    free_types();
    print_cell(patterns[pattern].name, bytes, took);
}

static void set_up(long most_bytes)
{
    size_t doubles = (size_t)(most_bytes / 4 + 64) * (size_t)size;
    in = calloc(doubles, sizeof *in);
    out = calloc(doubles, sizeof *out);
    if (!in || !out || size > MOST_RANKS)
        MPI_Abort(WORLD, 2);
    for (int r = 0; r < size; r++)
        ones[r] = 1;
    int peers[2] = {(rank + size - 1) % size, (rank + 1) % size};
    MPI_Dist_graph_create_adjacent(WORLD, 2, peers, ones, 2, peers, ones, MPI_INFO_NULL, 0, &ring);
    for (on_host = 0; on_host < 2; on_host++)
        EITHER(MPI_Comm_split)(WORLD, size > 2 ? rank % 2 : 0, rank, &row[on_host]);
    MPI_Type_create_struct(3, (int[]){3, 1, 1},
                           (MPI_Aint[]){0, offsetof(particle, id), offsetof(particle, weight)},
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_INT, MPI_DOUBLE}, &particle_type);
    MPI_Type_commit(&particle_type);
    MPI_Op_create(keep_larger, 1, &larger_magnitude);
}

int main(int argc, char **argv)
{
    size_list sizes = start_race(argc, argv);
    set_up(sizes.largest);
    for (char *s = strtok(argv[2], ","); s; s = strtok(NULL, ",")) {
        int pattern = 0;
        while (pattern < PATTERNS && strcmp(patterns[pattern].name, s) != 0)
            pattern++;
        if (pattern == PATTERNS) {
            fprintf(stderr, "unknown pattern: %s\n", s);
            MPI_Abort(WORLD, 2);
        }
        for (int c = 0; c < sizes.count; c++)
            measure(pattern, sizes.of[c], atof(argv[1]));
    }
    MPI_Finalize();
    return 0;
}
