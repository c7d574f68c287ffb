/* Preloaded behind libcoll, it makes vectors and structs look like a future MPI's constructors. */
#include <dlfcn.h>
#include <mpi.h>

#define EXPORTED __attribute__((visibility("default")))
#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static int disguise(int error, int *combiner)
{
    if (*combiner == MPI_COMBINER_VECTOR || *combiner == MPI_COMBINER_STRUCT)
        *combiner = 1000;
    return error;
}

#if MPI_VERSION >= 4
EXPORTED int PMPI_Type_get_envelope_c(MPI_Datatype datatype, MPI_Count *num_integers,
                                      MPI_Count *num_addresses, MPI_Count *num_large_counts,
                                      MPI_Count *num_datatypes, int *combiner)
{
    return disguise(NEXT(PMPI_Type_get_envelope_c)(datatype, num_integers, num_addresses,
                                                   num_large_counts, num_datatypes, combiner),
                    combiner);
}
#else
EXPORTED int PMPI_Type_get_envelope(MPI_Datatype type, int *num_integers, int *num_addresses,
                                    int *num_datatypes, int *combiner)
{
    return disguise(
        NEXT(PMPI_Type_get_envelope)(type, num_integers, num_addresses, num_datatypes, combiner),
        combiner);
}
#endif
