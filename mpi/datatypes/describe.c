#include "mpi/datatypes/describe.h"

#include "mpi/datatypes/packing.h"
#include "mpi/host/errors.h"

#include <stdlib.h>
#include <string.h>

#if MPI_VERSION >= 4
#pragma weak PMPI_Type_get_envelope_c
#endif

static int keyval;

/* How the type was made; MPI_UNDEFINED if with large counts, which the int calls refuse. */
static int combiner_of(MPI_Datatype handle)
{
    int integers, addresses, types, combiner = MPI_UNDEFINED;
#if MPI_VERSION >= 4
    if (PMPI_Type_get_envelope_c) {
        MPI_Count ints, aints, large_counts = 0, parts;
        PMPI_Type_get_envelope_c(handle, &ints, &aints, &large_counts, &parts, &combiner);
        return large_counts ? MPI_UNDEFINED : combiner;
    }
#endif
    PMPI_Type_get_envelope(handle, &integers, &addresses, &types, &combiner);
    return combiner;
}

/* Packs bytes that hold their own positions, a digit at a time, and sees whether any has moved. */
static bool packs_to_itself(const datatype *type)
{
    unsigned char *spread = type->bytes <= 64 * KIB ? malloc(2 * type->bytes) : NULL;
    bool same = spread;
    for (int shift = 0; same && (type->bytes - 1) >> shift; shift += 8) {
        unsigned char *packed = spread + type->bytes;
        for (size_t i = 0; i < type->bytes; i++) {
            spread[i] = (unsigned char)(i >> shift);
            packed[i] = (unsigned char)~spread[i];
        }
        same = elements_pack(spread, 1, type, packed) == MPI_SUCCESS &&
               memcmp(spread, packed, type->bytes) == 0;
    }
    free(spread);
    return same;
}

/* A type without holes may still list its bytes out of order, or some of them twice. */
static bool is_in_order(const datatype *type)
{
    int combiner = combiner_of(type->handle);
    if (combiner != MPI_COMBINER_CONTIGUOUS && combiner != MPI_COMBINER_DUP)
        return packs_to_itself(type);
    int count;
    MPI_Aint no_address;
    MPI_Datatype inner;
    datatype part;
    PMPI_Type_get_contents(type->handle, combiner == MPI_COMBINER_CONTIGUOUS, 0, 1, &count,
                           &no_address, &inner);
    bool dense = datatype_describe(inner, &part) == MPI_SUCCESS && part.dense;
    combiner = combiner_of(inner);
    if (combiner != MPI_COMBINER_NAMED && combiner != MPI_COMBINER_F90_REAL &&
        combiner != MPI_COMBINER_F90_INTEGER && combiner != MPI_COMBINER_F90_COMPLEX)
        PMPI_Type_free(&inner);
    /* The inner type may never have been committed, and then it cannot be packed. */
    return dense || packs_to_itself(type);
}

int datatype_describe_derived(MPI_Datatype handle, datatype *type)
{
    MPI_Count bytes, lower, extent, first, span;
    if (!handle || handle == MPI_DATATYPE_NULL || PMPI_Type_size_x(handle, &bytes) != MPI_SUCCESS)
        return fail(MPI_ERR_TYPE, "a collective was given a datatype that is null or not valid");
    PMPI_Type_get_extent_x(handle, &lower, &extent);
    PMPI_Type_get_true_extent_x(handle, &first, &span);
    *type = (datatype){.handle = handle, .bytes = (size_t)bytes, .extent = extent};
    if (bytes == 0 || extent != bytes || span != bytes || first != 0)
        return MPI_SUCCESS;

    static const bool answers[] = {false, true};
    const bool *dense;
    int known = 0;
    PMPI_Type_get_attr(handle, keyval, &dense, &known);
    if (!known) {
        dense = &answers[is_in_order(type)];
        PMPI_Type_set_attr(handle, keyval, (void *)dense);
    }
    type->dense = *dense;
    return MPI_SUCCESS;
}

void datatypes_start(void)
{
    predefined_start();
    PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &keyval, NULL);
}

void datatypes_stop(void)
{
    PMPI_Type_free_keyval(&keyval);
}
