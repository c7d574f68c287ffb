/* A profiler of the usual kinds. It reaches the next layer through RTLD_NEXT, except in the
 * functions that STRAIGHT_TO_HOST names, where it calls PMPI_*. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))
#define NEXT(name) (goes_straight(#name) ? P##name : (__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static int inits, allreduces, waits;

static int goes_straight(const char *name)
{
    const char *names = getenv("STRAIGHT_TO_HOST");
    return names && strstr(names, name);
}

EXPORT int MPI_Init(int *argc, char ***argv)
{
    inits++;
    return NEXT(MPI_Init)(argc, argv);
}

EXPORT int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                         MPI_Op op, MPI_Comm comm)
{
    allreduces++;
    return NEXT(MPI_Allreduce)(sendbuf, recvbuf, count, datatype, op, comm);
}

EXPORT int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    waits++;
    return NEXT(MPI_Wait)(request, status);
}

EXPORT int MPI_Finalize(void)
{
    printf("profiler saw %d init, %d allreduce, %d wait\n", inits, allreduces, waits);
    return NEXT(MPI_Finalize)();
}
