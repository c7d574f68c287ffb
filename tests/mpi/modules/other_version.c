/* Preloaded, it makes the host claim the version in HOST_VERSION, and shows when libcoll
 * has it send to every rank. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((visibility("default"))) int PMPI_Get_library_version(char *version, int *resultlen)
{
    *resultlen = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "%s", getenv("HOST_VERSION"));
    return MPI_SUCCESS;
}

__attribute__((visibility("default"))) int
PMPI_Alltoallv(const void *sendbuf, const int sendcounts[], const int sdispls[],
               MPI_Datatype sendtype, void *recvbuf, const int recvcounts[], const int rdispls[],
               MPI_Datatype recvtype, MPI_Comm comm)
{
    puts("sent through the host");
    return ((__typeof__(&PMPI_Alltoallv))dlsym(RTLD_NEXT, "PMPI_Alltoallv"))(
        sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm);
}
