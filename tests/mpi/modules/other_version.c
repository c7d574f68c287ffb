/* Preloaded, it makes the host claim the version in HOST_VERSION, and shows the messages that
 * libcoll sends through it. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((visibility("default"))) int PMPI_Get_library_version(char *version, int *resultlen)
{
    *resultlen = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "%s", getenv("HOST_VERSION"));
    return MPI_SUCCESS;
}

__attribute__((visibility("default"))) int PMPI_Isend(const void *buf, int count,
                                                      MPI_Datatype datatype, int dest, int tag,
                                                      MPI_Comm comm, MPI_Request *request)
{
    puts("sent through the host");
    return ((__typeof__(&PMPI_Isend))dlsym(RTLD_NEXT, "PMPI_Isend"))(buf, count, datatype, dest,
                                                                     tag, comm, request);
}
