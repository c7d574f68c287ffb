/* Preloaded, it makes a host whose messages are far slower than its collectives, so that a race has
 * a sure winner, and whose scan is wrong. */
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

int PMPI_Scan(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
              MPI_Comm comm)
{
    __typeof__(&PMPI_Allreduce) all =
        (__typeof__(&PMPI_Allreduce))dlsym(RTLD_NEXT, "PMPI_Allreduce");
    return all(sendbuf, recvbuf, count, datatype, op, comm);
}
