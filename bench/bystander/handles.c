/* Programs with many communicators, or with datatypes that are long or short-lived. */
#include "bystander.h"

#include <stdlib.h>
#include <string.h>

static void short_lived_intercomm(int variant)
{
    enum { COPIES = 50 };
    (void)variant;
    MPI_Comm half, first, copy;
    MPI_Comm_split(MPI_COMM_WORLD, rank == 0, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank == 0, 0, &first);
    while (another_step()) {
        section_start();
        for (int i = 0; i < COPIES; i++) {
            int value = rank ? -1 : i;
            MPI_Comm_dup(first, &copy);
            MPI_Bcast(&value, 1, MPI_INT, rank ? 0 : MPI_ROOT, copy);
            require(value == i, "the root's number");
            MPI_Comm_free(&copy);
        }
        section_end();
    }
    MPI_Comm_free(&first);
    MPI_Comm_free(&half);
}

/* Each step builds a struct of scattered particles, broadcasts it once and frees it. */
static void one_use_struct(int variant)
{
    enum { PARTICLES = 20000, CELL = 64 };
    static char heap[PARTICLES * CELL];
    static int ones[PARTICLES];
    static MPI_Aint places[PARTICLES];
    static MPI_Datatype types[PARTICLES];
    (void)variant;
    MPI_Datatype particle, all;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 12},
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &particle);
    for (int i = 0; i < PARTICLES; i++) {
        ones[i] = 1;
        places[i] = i * CELL + i % 3 * 16;
        types[i] = particle;
    }
    for (int step = 1; another_step(); step++) {
        char *last = &heap[places[PARTICLES - 1]];
        *last = (char)(rank ? 0 : step);
        section_start();
        MPI_Type_create_struct(PARTICLES, ones, places, types, &all);
        MPI_Type_commit(&all);
        MPI_Bcast(heap, 1, all, 0, MPI_COMM_WORLD);
        MPI_Type_free(&all);
        section_end();
        require(*last == (char)step, "the root's particles");
    }
    MPI_Type_free(&particle);
}

enum { GATHERV, SCATTERV };
static const char *const rooted_calls[] = {"gatherv", "scatterv", NULL};

/* The root has a matrix of 64 MiB with padded rows, and the others hold their rows dense. */
static void padded_rows(int call)
{
    enum { ROWS = 8192, WIDTH = 1024, PITCH = 1032 };
    int each = ROWS / size, *counts = allocate((size_t)size, sizeof *counts),
        *offsets = allocate((size_t)size, sizeof *offsets);
    double *rows = allocate((size_t)(rank ? each : ROWS) * PITCH, sizeof *rows),
           *watched = rank ? rows : rows + (size_t)last_rank * (size_t)each * PITCH;
    memset(rows, 1, (size_t)(rank ? each : ROWS) * PITCH * sizeof *rows);
    MPI_Datatype dense, row;
    MPI_Type_contiguous(WIDTH, MPI_DOUBLE, &dense);
    MPI_Type_create_resized(dense, 0, PITCH * sizeof(double), &row);
    MPI_Type_commit(&row);
    for (int i = 0; i < size; i++)
        offsets[i] = i * (counts[i] = each);
    void *own = rank ? rows : MPI_IN_PLACE;
    for (int step = 1; another_step(); step++) {
        *watched = (rank == 0) == (call == SCATTERV) ? step : 0;
        section_start();
        if (call == GATHERV)
            MPI_Gatherv(own, each * WIDTH, MPI_DOUBLE, rows, counts, offsets, row, 0,
                        MPI_COMM_WORLD);
        else
            MPI_Scatterv(rows, counts, offsets, row, own, each * WIDTH, MPI_DOUBLE, 0,
                         MPI_COMM_WORLD);
        section_end();
        require((rank != 0 && rank != last_rank) || *watched == step, "the last rank's rows");
    }
    MPI_Type_free(&row);
    MPI_Type_free(&dense);
    free(rows);
    free(offsets);
    free(counts);
}

/* Each communicator has allreduces of many lengths. */
static void many_lengths(int variant)
{
    enum { COMMS = 200, LENGTHS = 300 };
    (void)variant;
    int values[LENGTHS], sums[LENGTHS];
    MPI_Comm comms[COMMS];
    for (int i = 0; i < COMMS; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
    for (int step = 1; another_step(); step++) {
        fill_summands(values, LENGTHS, step);
        section_start();
        for (int i = 0; i < COMMS; i++)
            for (int count = 1; count <= LENGTHS; count++)
                MPI_Allreduce(values, sums, count, MPI_INT, MPI_SUM, comms[i]);
        section_end();
        require_sums(sums, LENGTHS, step);
    }
    for (int i = 0; i < COMMS; i++)
        MPI_Comm_free(&comms[i]);
}

/* Each communicator has a long bcast pending, to which the last rank comes late. */
static void many_long_calls(int variant)
{
    enum { COMMS = 100, BYTES = 512 * KIB, LATE_US = 10000 };
    (void)variant;
    char *data = memset(allocate(COMMS, BYTES), 1, (size_t)COMMS * BYTES),
         *last = data + (size_t)COMMS * BYTES - 1;
    MPI_Comm comms[COMMS];
    MPI_Request requests[COMMS];
    for (int i = 0; i < COMMS; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
    for (int step = 1; another_step(); step++) {
        *last = (char)(rank ? 0 : step);
        section_start_late(LATE_US);
        for (int i = 0; i < COMMS; i++)
            MPI_Ibcast(data + (size_t)i * BYTES, BYTES, MPI_BYTE, 0, comms[i], &requests[i]);
        MPI_Waitall(COMMS, requests, no_statuses);
        section_end();
        require(*last == (char)step, "the root's data");
    }
    for (int i = 0; i < COMMS; i++)
        MPI_Comm_free(&comms[i]);
    free(data);
}

static const char *const bcast[] = {"bcast", NULL}, *const ibcast[] = {"ibcast", NULL},
                         *const allreduce[] = {"allreduce", NULL};

const program handle_programs[] = {
    {.name = "short_lived_intercomm", .run = short_lived_intercomm, .variants = bcast},
    {.name = "one_use_struct", .run = one_use_struct, .variants = bcast},
    {.name = "padded_rows", .run = padded_rows, .variants = rooted_calls},
    {.name = "many_lengths", .run = many_lengths, .variants = allreduce},
    {.name = "many_long_calls", .run = many_long_calls, .variants = ibcast},
    {0}};
