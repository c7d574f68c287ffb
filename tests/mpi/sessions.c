/* A program that has sessions. With the argument "init" it calls MPI_Init too, after its first
 * collective, and ends its session first. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void check_sums(MPI_Comm comm)
{
    int rank, size, sum = 0;
    MPI_Request request;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Iallreduce(&(int){rank + 1}, &sum, 1, MPI_INT, MPI_SUM, comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm);
    if (sum != size * size * (size + 1) / 2)
        exit(3);
}

#ifdef MPI_SESSION_NULL
static MPI_Comm communicator_of(MPI_Session session, const char *set)
{
    MPI_Group group;
    MPI_Comm comm;
    MPI_Group_from_session_pset(session, set, &group);
    MPI_Comm_create_from_group(group, set, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Group_free(&group);
    return comm;
}

int main(int argc, char **argv)
{
    MPI_Session session;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Comm alone = communicator_of(session, "mpi://SELF"),
             all = communicator_of(session, "mpi://WORLD"), copy;
    int rank, size;
    MPI_Comm_rank(all, &rank);
    MPI_Comm_size(all, &size);
    check_sums(all);
    if (argc > 1)
        MPI_Init(&argc, &argv);
    MPI_Comm_dup(all, &copy);
    check_sums(copy);
    MPI_Comm_free(&copy);
    MPI_Comm_free(&all);
    MPI_Comm_free(&alone);
    MPI_Session_finalize(&session);
    if (argc > 1) {
        MPI_Barrier(MPI_COMM_WORLD);
        check_sums(MPI_COMM_WORLD);
        MPI_Finalize();
    }
    if (rank == 0)
        printf("passed on %d ranks\n", size);
    return 0;
}
#else
int main(void)
{
    (void)check_sums;
    fputs("this MPI has no sessions\n", stderr);
    return 2;
}
#endif
