#include "mpi/host/bootstrap.h"

#include "mpi/host/errors.h"
#include "runtime/diagnosis/log_queries.h"
#include "support/basics.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

/* The ranks that receive for their nodes form a binary tree. These are this rank's neighbours in
 * it, or MPI_PROC_NULL. */
static struct {
    int parent, children[2];
} receivers;

static coll_status status_of(int error)
{
    return error ? fail(COLL_ERROR_SYSTEM, "a collective of the MPI library failed with error %d",
                        error)
                 : COLL_OK;
}

static coll_status allgather(void *context, const void *mine, void *all, size_t bytes)
{
    return status_of(PMPI_Allgather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE,
                                    *(MPI_Comm *)context));
}

bootstrap communicator_bootstrap(MPI_Comm *comm)
{
    bootstrap members = {.context = comm, .allgather = allgather};
    PMPI_Comm_rank(*comm, &members.rank);
    PMPI_Comm_size(*comm, &members.size);
    return members;
}

static coll_status choose_receivers(void *context, bool receives)
{
    bootstrap world = communicator_bootstrap(context);
    int *ranks = malloc((size_t)world.size * sizeof *ranks), mine = receives, count = 0, place = 0;
    if (!ranks) {
        abort_for_memory(host_mpi.all);
        return COLL_ERROR_MEMORY;
    }
    coll_status status = allgather(context, &mine, ranks, sizeof mine);
    for (int rank = 0; status == COLL_OK && rank < world.size; rank++) {
        place = rank == world.rank ? count : place;
        if (ranks[rank])
            ranks[count++] = rank;
    }
    receivers.parent = place ? ranks[(place - 1) / 2] : MPI_PROC_NULL;
    for (int i = 0, child = 2 * place + 1; i < 2; i++, child++)
        receivers.children[i] = child < count ? ranks[child] : MPI_PROC_NULL;
    free(ranks);
    return status;
}

/* Gathers to rank 0, and passes the result down the tree of receivers. The program cannot receive
 * these messages by mistake: each is received before its addressee leaves libcoll's start, and is
 * sent before any of the program's from the same rank. */
static coll_status gather_to_receivers(void *world, const void *mine, void *all, size_t bytes)
{
    int size, error = PMPI_Gather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, 0,
                                  *(MPI_Comm *)world);
    if (error || !all)
        return status_of(error);
    /* Counted in records, since their bytes may be too many for an int. */
    MPI_Datatype record;
    PMPI_Comm_size(*(MPI_Comm *)world, &size);
    PMPI_Type_contiguous((int)bytes, MPI_BYTE, &record);
    PMPI_Type_commit(&record);
    error =
        PMPI_Recv(all, size, record, receivers.parent, 0, *(MPI_Comm *)world, MPI_STATUS_IGNORE);
    for (int i = 0; !error && i < 2; i++)
        error = PMPI_Send(all, size, record, receivers.children[i], 0, *(MPI_Comm *)world);
    PMPI_Type_free(&record);
    return status_of(error);
}

/* Waits for all ranks at the end of the job, and takes the maximum of their `values`. Ranks that
 * have finished must leave their cores to those that still work, so they sleep for a fraction of
 * the time waited so far. Meanwhile they answer the queries of ranks that are stuck in a call. */
static coll_status part(void *context, uint32_t *values, int count)
{
    enum { LONGEST_NAP_MICROSECONDS = 1000, NAPS_A_WAIT = 8 };
    (void)context;
    MPI_Request all_here = MPI_REQUEST_NULL;
    int error = MPI_SUCCESS, done = false;
    for (double start = seconds_now(); !error && !done;) {
        bool has_answers = log_queries_settle();
        if (all_here != MPI_REQUEST_NULL)
            error = PMPI_Test(&all_here, &done, MPI_STATUS_IGNORE);
        else if (has_answers)
            error = PMPI_Iallreduce(MPI_IN_PLACE, values, count, MPI_UINT32_T, MPI_MAX,
                                    host_mpi.for_own_calls, &all_here);
        double nap = (seconds_now() - start) * 1e6 / NAPS_A_WAIT;
        if (!done && nap >= 1)
            nanosleep(
                &(struct timespec){.tv_nsec = (long)(1e3 * fmin(nap, LONGEST_NAP_MICROSECONDS))},
                NULL);
    }
    return status_of(error);
}

bootstrap world_bootstrap(MPI_Comm *world)
{
    bootstrap members = communicator_bootstrap(world);
    members.choose_receivers = choose_receivers;
    members.gather_to_receivers = gather_to_receivers;
    members.part = part;
    return members;
}
