#include "mpi/datatypes/probe.h"

#include "mpi/host/errors.h"

#include <limits.h>
#include <stdlib.h>

/* Finds the offset of each packed byte, by packing a buffer whose bytes hold their own offsets, one
 * base-256 digit at a time. `places` must be zeroed, and be followed by span + bytes of scratch. */
static int find_places(MPI_Datatype type, size_t bytes, size_t span, uint32_t *places)
{
    unsigned char *spread = (unsigned char *)(places + bytes), *packed = spread + span;
    for (int shift = 0; (span - 1) >> shift; shift += 8) {
        for (size_t i = 0; i < span; i++)
            spread[i] = (unsigned char)(i >> shift);
        int position = 0;
        int error = PMPI_Pack(spread, 1, type, packed, (int)bytes, &position, host_mpi.all);
        if (error)
            return error;
        for (size_t i = 0; i < bytes; i++)
            places[i] |= (uint32_t)packed[i] << shift;
    }
    return MPI_SUCCESS;
}

int datatype_probe(MPI_Datatype handle, size_t bytes, type_loop *element)
{
    MPI_Count first, span;
    PMPI_Type_get_true_extent_x(handle, &first, &span);
    if (bytes > INT_MAX || span > INT_MAX)
        return fail(MPI_ERR_TYPE, "a collective's datatype has a constructor that libcoll does not "
                                  "know, and spans over 2 GiB. COLL_DISABLE leaves the collective "
                                  "to the MPI library");
    uint32_t *places = calloc(bytes * (sizeof *places + 1) + (size_t)span, 1);
    MPI_Aint to_zero = -first;
    MPI_Datatype from_zero;
    if (!places || PMPI_Type_create_hindexed_block(1, 1, &to_zero, handle, &from_zero)) {
        free(places);
        return no_memory();
    }
    PMPI_Type_commit(&from_zero);
    int error = find_places(from_zero, bytes, (size_t)span, places);
    PMPI_Type_free(&from_zero);

    type_builder runs = {0};
    type_loop byte = type_loop_of_run(first, 1);
    for (size_t i = 0; !error && i < bytes; i++)
        type_builder_add(&runs, &byte, places[i]);
    *element = type_builder_finish(&runs);
    free(places);
    return error ? fail(MPI_ERR_TYPE, "the MPI library cannot pack a collective's datatype")
                 : MPI_SUCCESS;
}
