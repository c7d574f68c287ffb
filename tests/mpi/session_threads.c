/* Two threads each make their first communicator from one session, and neighbouring ranks start
 * them in opposite orders. With an argument, the session does not ask for a thread level. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef MPI_SESSION_NULL
static MPI_Group all;

static void *run_library(void *name)
{
    MPI_Comm comm;
    int size, sum = 0;
    MPI_Comm_create_from_group(all, name, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Comm_size(comm, &size);
    MPI_Allreduce(&(int){*(char *)name}, &sum, 1, MPI_INT, MPI_SUM, comm);
    if (sum != size * *(char *)name)
        exit(3);
    MPI_Comm_free(&comm);
    return NULL;
}

int main(int argc, char **argv)
{
    (void)argv;
    static char names[][8] = {"solver", "writer"};
    MPI_Info info;
    MPI_Session session;
    MPI_Info_create(&info);
    if (argc == 1)
        MPI_Info_set(info, "thread_level", "MPI_THREAD_MULTIPLE");
    MPI_Session_init(info, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Info_free(&info);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &all);
    int rank, size;
    MPI_Group_rank(all, &rank);
    MPI_Group_size(all, &size);
    pthread_t other;
    pthread_create(&other, NULL, run_library, names[rank % 2]);
    usleep(50000);
    run_library(names[1 - rank % 2]);
    pthread_join(other, NULL);
    MPI_Group_free(&all);
    if (rank == 0)
        printf("passed on %d ranks\n", size);
    return MPI_Session_finalize(&session);
}
#else
int main(void)
{
    fputs("this MPI has no sessions\n", stderr);
    return 2;
}
#endif
