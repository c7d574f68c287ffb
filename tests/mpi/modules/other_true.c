/* Preloaded behind libcoll, it gives the host Intel Fortran's value for true. */
#include <dlfcn.h>
#include <mpi.h>

__attribute__((visibility("default"))) int
PMPI_Reduce_local(const void *inbuf, void *inoutbuf, int count, MPI_Datatype datatype, MPI_Op op)
{
    if (datatype != MPI_LOGICAL || op != MPI_LOR)
        return ((__typeof__(&PMPI_Reduce_local))dlsym(RTLD_NEXT, "PMPI_Reduce_local"))(
            inbuf, inoutbuf, count, datatype, op);
    for (int i = 0; i < count; i++)
        ((int *)inoutbuf)[i] = ((const int *)inbuf)[i] || ((int *)inoutbuf)[i] ? -1 : 0;
    return MPI_SUCCESS;
}
