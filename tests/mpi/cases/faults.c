/* Programs that go wrong, for COLL_CHECK and COLL_TIMEOUT to explain. */
#include "harness/outage.h"
#include "mpi/cases/cases.h"

enum { COUNT = 100, UNTOUCHED = -1 };

static MPI_Comm watched;
static int handled;

static void note(MPI_Comm *comm, int *error, ...)
{
    CHECK(*comm == watched);
    MPI_Error_class(*error, &handled);
}

static void watch(MPI_Comm comm)
{
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(note, &handler);
    MPI_Comm_set_errhandler(watched = comm, handler);
    MPI_Errhandler_free(&handler);
}

static MPI_Comm watched_copy(const char *name)
{
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    if (name)
        MPI_Comm_set_name(copy, name);
    check_sum(copy, 0);
    watch(copy);
    return copy;
}

static void check_raised(int expected, int error)
{
    MPI_Error_class(error, &error);
    CHECK(error == expected && handled == expected);
    handled = MPI_SUCCESS;
}

static int differ(int how, const int *in, int *out, MPI_Comm comm)
{
    const int ones[] = {1, 1, 1, 1}, offsets[] = {0, 10, 20, 30};
    MPI_Request request;
    switch (how) {
    case 0:
        return rank == 1 ? MPI_Barrier(comm) : MPI_Allreduce(in, out, 1, MPI_INT, MPI_SUM, comm);
    case 1:
        return MPI_Bcast(out, COUNT, MPI_INT, rank == 3, comm);
    case 2: {
        int count = rank == 2 ? 3 : 2;
        int error = MPI_Iallgather(in, count, MPI_INT, out, count, MPI_INT, comm, &request);
        return error ? error : MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    case 3:
        return MPI_Allreduce(in, out, 1, rank == 1 ? MPI_FLOAT : MPI_INT, MPI_SUM, comm);
    case 4:
        return MPI_Reduce(in, out, 1, MPI_INT, rank == 2 ? MPI_MAX : MPI_SUM, 0, comm);
    default:
        return MPI_Gatherv(in, rank == 2 ? 4 : 1, MPI_INT, out, ones, offsets, MPI_INT, 1, comm);
    }
}

/* Each on a communicator of its own, since a difference breaks it. */
CASE(calls_differ)
{
    const char *const names[] = {"collective", "root", "size", "type", "op", NULL};
    for (int how = 0; how < (int)LENGTH(names); how++) {
        int in[COUNT] = {0}, out[COUNT];
        for (int i = 0; i < COUNT; i++)
            out[i] = UNTOUCHED - rank;
        MPI_Comm comm = watched_copy(names[how]), copy;
        check_raised(MPI_ERR_NOT_SAME, differ(how, in, out, comm));
        for (int i = 0; i < COUNT; i++)
            CHECK(out[i] == UNTOUCHED - rank);
        check_raised(MPI_ERR_NOT_SAME, MPI_Barrier(comm));
        check_raised(MPI_ERR_NOT_SAME, MPI_Comm_dup(comm, &copy));
        MPI_Comm_free(&copy);
        MPI_Comm_free(&comm);
    }
    check_sum(MPI_COMM_WORLD, 0);
}

/* Rank 1 blocks in the host, and rank 2 computes, until the others have given up. */
CASE(ranks_are_elsewhere)
{
    MPI_Comm comm = watched_copy("solver");
    printf("rank %d has pid %d\n", rank, getpid());
    if (rank == 1)
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    while (rank == 2 && access("/run/failed.0", F_OK) != 0)
        continue;
    int sum;
    check_raised(MPI_ERR_OTHER, MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, comm));
    if (rank == 0) {
        outage_leave_note("failed", rank);
        MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
    }
    MPI_Comm_free(&comm);
}

/* With the default handler. */
CASE(rank_never_comes)
{
    check_sum(MPI_COMM_WORLD, 0);
    while (rank == 2)
        pause();
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE(rank_is_always_late)
{
    for (int i = 0; i < 5; i++) {
        usleep(rank == 2 ? 500000 : 0);
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

CASE(sums_until_it_fails)
{
    static int64_t sums[OUTAGE_MOST_ELEMENTS];
    watch(MPI_COMM_WORLD);
    int error = MPI_SUCCESS;
    for (int round = 0; !error; round++) {
        int count = (int)outage_fill(sums, round, rank);
        MPI_Request request = MPI_REQUEST_NULL;
        error = round % 2 ? MPI_Allreduce(MPI_IN_PLACE, sums, count, MPI_INT64_T, MPI_SUM, watched)
                          : MPI_Iallreduce(MPI_IN_PLACE, sums, count, MPI_INT64_T, MPI_SUM, watched,
                                           &request);
        if (!error)
            error = MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK(error || outage_sums_are_right(sums, round, size));
    }
    check_raised(MPI_ERR_OTHER, error);
    printf("rank %d: the handler was called\n", rank);
    outage_await_the_others(rank);
    /* No host can finalize with a rank missing. */
    _exit(0);
}
