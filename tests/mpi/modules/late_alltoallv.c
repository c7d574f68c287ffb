/* Preloaded, it keeps rank 1 polling in the host's alltoallv for half a second after the other
 * ranks could leave it, as a rank would that loses its core there. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

__attribute__((visibility("default"))) int
PMPI_Alltoallv(const void *sendbuf, const int sendcounts[], const int sdispls[],
               MPI_Datatype sendtype, void *recvbuf, const int recvcounts[], const int rdispls[],
               MPI_Datatype recvtype, MPI_Comm comm)
{
    int error = ((__typeof__(&PMPI_Alltoallv))dlsym(RTLD_NEXT, "PMPI_Alltoallv"))(
        sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm);
    int rank, has_come;
    PMPI_Comm_rank(comm, &rank);
    if (rank != 1)
        return error;
    puts("stays in the alltoallv");
    for (double end = PMPI_Wtime() + 0.5; PMPI_Wtime() < end;)
        PMPI_Iprobe(0, 0, comm, &has_come, MPI_STATUS_IGNORE);
    return error;
}
