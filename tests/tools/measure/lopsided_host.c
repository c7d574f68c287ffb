/* Preloaded, it makes a host whose messages are far slower than its collectives, so that a race has
 * a sure winner, and whose alltoall is wrong. */
#include <dlfcn.h>
#include <mpi.h>
#include <unistd.h>

int PMPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    __typeof__(&PMPI_Isend) next = (__typeof__(&PMPI_Isend))dlsym(RTLD_NEXT, "PMPI_Isend");
    usleep(15000);
    return next(buf, count, datatype, dest, tag, comm, request);
}

int PMPI_Alltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                  int recvcount, MPI_Datatype recvtype, MPI_Comm comm)
{
    __typeof__(&PMPI_Allgather) all =
        (__typeof__(&PMPI_Allgather))dlsym(RTLD_NEXT, "PMPI_Allgather");
    return all(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}
