/* An I/O profiler that is built the way Darshan is. It wraps init, finalize and an MPI-IO call
 * under both their MPI_ and PMPI_ names, reaches the next PMPI_ function through RTLD_NEXT, and
 * makes collectives of its own. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

#define EXPORT __attribute__((visibility("default")))
#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
#define ALSO_AS_PMPI(name) EXPORT __typeof__(name) P##name __attribute__((alias(#name)))

static int inits, writes;

static int after_init(int error)
{
    inits++;
    return error ? error : PMPI_Barrier(MPI_COMM_WORLD);
}

EXPORT int MPI_Init(int *argc, char ***argv)
{
    return after_init(NEXT(PMPI_Init)(argc, argv));
}
ALSO_AS_PMPI(MPI_Init);

EXPORT int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    return after_init(NEXT(PMPI_Init_thread)(argc, argv, required, provided));
}
ALSO_AS_PMPI(MPI_Init_thread);

EXPORT int MPI_File_write_at_all(MPI_File fh, MPI_Offset offset, const void *buf, int count,
                                 MPI_Datatype datatype, MPI_Status *status)
{
    writes++;
    return NEXT(PMPI_File_write_at_all)(fh, offset, buf, count, datatype, status);
}
ALSO_AS_PMPI(MPI_File_write_at_all);

EXPORT int MPI_Finalize(void)
{
    PMPI_Barrier(MPI_COMM_WORLD);
    printf("I/O profiler saw %d init, %d writes\n", inits, writes);
    return NEXT(PMPI_Finalize)();
}
ALSO_AS_PMPI(MPI_Finalize);
