/* Preloaded behind libcoll together with made_up_time, it makes some of the host's calls take known
 * times. Its MPI_File_sync makes a collective through libcoll, as some builds of ROMIO do. */
#include <dlfcn.h>
#include <mpi.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

static void take_seconds(int seconds)
{
    void (*step)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, "made_up_step");
    while (seconds-- > 0)
        step();
}

/* Takes 100 s, and 100 s more if its allreduce goes to a host with HOST_SECONDS=100. */
EXPORT int MPI_File_sync(MPI_File fh)
{
    int one = 1, all;
    take_seconds(100);
    MPI_Allreduce(&one, &all, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return PMPI_File_sync(fh);
}

/* Holds rank 0 up for a real while, as a collective write does to the rank that reaches the disk.
 */
EXPORT int MPI_File_write_all(MPI_File fh, const void *buf, int count, MPI_Datatype datatype,
                              MPI_Status *status)
{
    int rank, error = PMPI_File_write_all(fh, buf, count, datatype, status);
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    sleep(rank == 0 ? 3 : 0);
    return error;
}

EXPORT int MPI_Sendrecv_replace(void *buf, int count, MPI_Datatype datatype, int dest, int sendtag,
                                int source, int recvtag, MPI_Comm comm, MPI_Status *status)
{
    take_seconds(100);
    return PMPI_Sendrecv_replace(buf, count, datatype, dest, sendtag, source, recvtag, comm,
                                 status);
}

EXPORT int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    take_seconds(200);
    return PMPI_Wait(request, status);
}

EXPORT int MPI_Win_fence(int assert, MPI_Win win)
{
    take_seconds(300);
    return PMPI_Win_fence(assert, win);
}

EXPORT int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *newcomm)
{
    take_seconds(400);
    return PMPI_Comm_dup(comm, newcomm);
}
