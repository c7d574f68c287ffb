#include "mpi/host/bootstrap.h"

/* The ranks that receive for their nodes, if this is one of them. */
static MPI_Comm receivers;
static bool has_receivers;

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

static coll_status choose_receivers(void *world, bool receives)
{
    int error = PMPI_Comm_split(*(MPI_Comm *)world, receives ? 0 : MPI_UNDEFINED, 0, &receivers);
    has_receivers = receives && !error;
    return status_of(error);
}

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
    error = PMPI_Bcast(all, size, record, 0, receivers);
    PMPI_Type_free(&record);
    return status_of(error);
}

static void free_receivers(void *world)
{
    (void)world;
    if (has_receivers)
        PMPI_Comm_free(&receivers);
    has_receivers = false;
}

bootstrap world_bootstrap(MPI_Comm *world)
{
    bootstrap members = communicator_bootstrap(world);
    members.choose_receivers = choose_receivers;
    members.gather_to_receivers = gather_to_receivers;
    members.close = free_receivers;
    return members;
}
