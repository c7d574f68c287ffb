#include "mpi/datatypes/contents.h"

#include "mpi/datatypes/predefined.h"

/* The host may be newer or older than <mpi.h>. Use its large-count calls if it has them, as the int
 * calls refuse a type that was made with large counts. */
#if MPI_VERSION < 4
int PMPI_Type_get_envelope_c(MPI_Datatype, MPI_Count *, MPI_Count *, MPI_Count *, MPI_Count *,
                             int *);
int PMPI_Type_get_contents_c(MPI_Datatype, MPI_Count, MPI_Count, MPI_Count, MPI_Count, int *,
                             MPI_Aint *, MPI_Count *, MPI_Datatype *);
#endif
#pragma weak PMPI_Type_get_envelope_c
#pragma weak PMPI_Type_get_contents_c

envelope envelope_of(MPI_Datatype handle)
{
    envelope counts = {.combiner = MPI_UNDEFINED};
    if (PMPI_Type_get_envelope_c) {
        PMPI_Type_get_envelope_c(handle, &counts.integers, &counts.addresses, &counts.large_counts,
                                 &counts.types, &counts.combiner);
        return counts;
    }
    int integers = 0, addresses = 0, types = 0;
    PMPI_Type_get_envelope(handle, &integers, &addresses, &types, &counts.combiner);
    return (envelope){counts.combiner, integers, addresses, 0, types};
}

bool combiner_is_known_constructor(int combiner)
{
    switch (combiner) {
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_CONTIGUOUS:
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR:
    case MPI_COMBINER_INDEXED:
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_INDEXED_BLOCK:
    case MPI_COMBINER_HINDEXED_BLOCK:
    case MPI_COMBINER_STRUCT:
    case MPI_COMBINER_SUBARRAY:
    case MPI_COMBINER_DARRAY:
    case MPI_COMBINER_RESIZED:
        return true;
    default:
        return false;
    }
}

size_t contents_bytes(const envelope *counts)
{
    return (size_t)counts->large_counts * sizeof(MPI_Count) +
           (size_t)counts->addresses * sizeof(MPI_Aint) +
           (size_t)counts->types * sizeof(MPI_Datatype) + (size_t)counts->integers * sizeof(int);
}

int contents_get(contents *made, MPI_Datatype handle, const envelope *counts, void *memory)
{
    made->counts = *counts;
    made->before_large_counts = !counts->large_counts ? (size_t)counts->integers
                                : counts->combiner == MPI_COMBINER_SUBARRAY ? 1
                                : counts->combiner == MPI_COMBINER_DARRAY   ? 3
                                                                            : 0;
    made->large_counts = memory;
    made->addresses = (MPI_Aint *)(made->large_counts + counts->large_counts);
    made->types = (MPI_Datatype *)(made->addresses + counts->addresses);
    made->integers = (int *)(made->types + counts->types);
    int error = PMPI_Type_get_contents_c
                    ? PMPI_Type_get_contents_c(handle, counts->integers, counts->addresses,
                                               counts->large_counts, counts->types, made->integers,
                                               made->addresses, made->large_counts, made->types)
                    : PMPI_Type_get_contents(handle, (int)counts->integers, (int)counts->addresses,
                                             (int)counts->types, made->integers, made->addresses,
                                             made->types);
    return error ? fail(MPI_ERR_TYPE, "the MPI library cannot decode a collective's datatype")
                 : MPI_SUCCESS;
}

void contents_release(contents *made)
{
    /* A type with an unknown combiner may be predefined, and then freeing it would be fatal. */
    for (MPI_Count i = 0; i < made->counts.types; i++)
        if (!predefined_type_of(made->types[i])->type.handle &&
            combiner_is_known_constructor(envelope_of(made->types[i]).combiner))
            PMPI_Type_free(&made->types[i]);
}
