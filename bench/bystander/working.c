/* Programs in which ranks compute between their MPI calls, so that a message which stays put
 * during one call is late by a whole stretch of work. */
#include "bystander.h"

#include <stdlib.h>

static void work_for(int microseconds)
{
    for (double until = seconds_now() + microseconds * 1e-6; seconds_now() < until;)
        continue;
}

static int any_rank_says(int flag)
{
    MPI_Allreduce(MPI_IN_PLACE, &flag, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    return flag;
}

/* The last rank feeds rank 0 with long messages, one after the other. Rank 0 is the last to come
 * to each allreduce, and makes no other call. */
static void slowest_rank(int variant)
{
    enum { MESSAGES = 20, BYTES = 256 * KIB, WORK_US = 200 };
    (void)variant;
    char *data = allocate(MESSAGES, BYTES);
    MPI_Request receives[MESSAGES];
    for (int step = 1; another_step(); step++) {
        MPI_Request send = MPI_REQUEST_NULL;
        data[0] = (char)(rank == last_rank ? step : 0);
        for (int i = 0; rank == 0 && i < MESSAGES; i++)
            MPI_Irecv(data + (size_t)i * BYTES, BYTES, MPI_BYTE, last_rank, 0, MPI_COMM_WORLD,
                      &receives[i]);
        section_start();
        for (int started = 0, is_sent = false; !any_rank_says(is_sent && started > MESSAGES);) {
            if (rank == 0)
                work_for(WORK_US);
            if (rank == last_rank)
                MPI_Test(&send, &is_sent, MPI_STATUS_IGNORE);
            if (is_sent && started++ < MESSAGES)
                MPI_Isend(data, BYTES, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &send);
        }
        section_end();
        if (rank == 0) {
            MPI_Waitall(MESSAGES, receives, no_statuses);
            require(data[(size_t)(MESSAGES - 1) * BYTES] == (char)step, "the last rank's messages");
        }
    }
    free(data);
}

/* The last rank needs its send buffer back after an allreduce, to which rank 0 comes last. Rank 0
 * needs the halo only after its next stretch of work. */
static void halo_across(int variant)
{
    enum { LATE_US = 200, WORK_US = 2000 };
    static char halo[64 * KIB];
    (void)variant;
    for (int step = 1; another_step(); step++) {
        MPI_Request request = MPI_REQUEST_NULL;
        section_start();
        if (rank == last_rank) {
            halo[0] = (char)step;
            MPI_Isend(halo, sizeof halo, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
        } else if (rank == 0) {
            MPI_Irecv(halo, sizeof halo, MPI_BYTE, last_rank, 0, MPI_COMM_WORLD, &request);
            work_for(LATE_US);
        }
        any_rank_says(false);
        if (rank != 0)
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (rank == 0 || rank == last_rank)
            work_for(WORK_US);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        section_end();
        require(rank != 0 || halo[0] == (char)step, "the halo");
    }
}

/* The root works between the start of a bcast and its wait, and the last rank after its own wait,
 * so the two overlap if the message leaves at once. The root has a barrier pending throughout. */
static void work_before_wait(int variant)
{
    enum { WORK_US = 200, ROUNDS = 20 };
    (void)variant;
    MPI_Comm control;
    MPI_Request barrier, bcast;
    MPI_Comm_dup(MPI_COMM_WORLD, &control);
    if (rank == 0)
        MPI_Ibarrier(control, &barrier);
    while (another_step()) {
        section_start();
        for (int round = 0; round < ROUNDS; round++) {
            int value = rank ? -1 : round;
            MPI_Ibcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD, &bcast);
            if (rank == 0)
                work_for(WORK_US);
            MPI_Wait(&bcast, MPI_STATUS_IGNORE);
            require(value == round, "the root's number");
            if (rank == last_rank) {
                work_for(WORK_US);
                MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
            } else if (rank == 0) {
                MPI_Recv(NULL, 0, MPI_INT, last_rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            }
        }
        section_end();
    }
    if (rank != 0)
        MPI_Ibarrier(control, &barrier);
    MPI_Wait(&barrier, MPI_STATUS_IGNORE);
    MPI_Comm_free(&control);
}

static const char *const allreduce[] = {"allreduce", NULL}, *const ibcast[] = {"ibcast", NULL};

const program working_programs[] = {
    {.name = "slowest_rank", .run = slowest_rank, .variants = allreduce},
    {.name = "halo_across", .run = halo_across, .variants = allreduce},
    {.name = "work_before_wait", .run = work_before_wait, .variants = ibcast},
    {0}};
