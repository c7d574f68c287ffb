/* Bad arguments go to the communicator's handler with the standard's class, and harm nothing. */
#include "mpi/cases/cases.h"

#include <stdlib.h>

static MPI_Comm watched;
static int handled;

static void note(MPI_Comm *comm, int *error, ...)
{
    CHECK(*comm == watched && handled == MPI_SUCCESS);
    MPI_Error_class(*error, &handled);
}

static bool raised(int expected, int error)
{
    MPI_Error_class(error, &error);
    bool right = error == expected && handled == expected;
    handled = MPI_SUCCESS;
    return right;
}

CASE(errors_reach_the_handler)
{
    MPI_Errhandler handler;
    MPI_Comm_dup(MPI_COMM_WORLD, &watched);
    MPI_Comm_create_errhandler(note, &handler);
    MPI_Comm_set_errhandler(watched, handler);
    MPI_Errhandler_free(&handler);
    MPI_Comm comm = watched;
    MPI_Request request;
    int in[2] = {0}, *out = allocate((size_t)size, sizeof(int));
    int *counts = allocate((size_t)size, sizeof(int));
    counts[size - 1] = -1;

    CHECK(raised(MPI_ERR_ROOT, MPI_Bcast(in, 1, MPI_INT, size, comm)));
    CHECK(raised(MPI_ERR_ROOT, MPI_Ireduce(in, out, 1, MPI_INT, MPI_SUM, -7, comm, &request)));
    CHECK(raised(MPI_ERR_COUNT, MPI_Allreduce(in, out, -1, MPI_INT, MPI_SUM, comm)));
    CHECK(raised(MPI_ERR_COUNT, MPI_Allgatherv(in, 0, MPI_INT, out, counts, out, MPI_INT, comm)));
    CHECK(raised(MPI_ERR_COUNT, MPI_Reduce_scatter(in, out, counts, MPI_INT, MPI_SUM, comm)));
    CHECK(raised(MPI_ERR_TYPE, MPI_Bcast(in, 1, MPI_DATATYPE_NULL, 0, comm)));
    CHECK(raised(MPI_ERR_OP, MPI_Scan(in, out, 1, MPI_INT, MPI_OP_NULL, comm)));
    /* The host raises this one, and MPICH 5 returns success once a handler has. */
    int error = MPI_Allreduce(in, out, 1, MPI_FLOAT, MPI_BAND, comm);
    CHECK(raised(MPI_ERR_OP, error || MPI_VERSION < 5 ? error : handled));
    CHECK(raised(MPI_ERR_BUFFER, MPI_Allreduce(in, NULL, 1, MPI_INT, MPI_SUM, comm)));
    CHECK(raised(MPI_ERR_BUFFER, MPI_Allreduce(in, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, comm)));
    CHECK(raised(MPI_ERR_TRUNCATE, MPI_Allgather(in, 2, MPI_INT, out, 1, MPI_INT, comm)));

    PERSISTENT(Barrier)(comm, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    CHECK(raised(MPI_ERR_REQUEST, MPI_Start(&request)));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);

    check_sum(comm, 0);
    MPI_Comm_free(&comm);
    free(out);
    free(counts);
}

CASE(fatal_error)
{
    MPI_Bcast(&rank, 1, MPI_INT, size, MPI_COMM_WORLD);
}
