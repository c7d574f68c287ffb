#include "mpi/datatypes/host_packing.h"

#include "mpi/datatypes/contents.h"
#include "mpi/datatypes/describe.h"
#include "mpi/host/errors.h"

#include <limits.h>
#include <stdlib.h>

enum { MANY_FIELDS = 32, MOST_BYTES_A_FIELD = 512, USES_BEFORE_READING = 16 };

struct packed_block {
    packed_block *next;
    void *elements;
    bool is_result;
    MPI_Datatype type;
    int count, bytes;
    char data[];
};

bool host_packing_suits(MPI_Datatype type, MPI_Count count)
{
    if (!type || type == MPI_DATATYPE_NULL || datatype_known(type))
        return false;
    envelope made = envelope_of(type);
    MPI_Count bytes = 0, all;
    if (made.types < MANY_FIELDS || PMPI_Type_size_x(type, &bytes) != MPI_SUCCESS ||
        __builtin_mul_overflow(bytes, count, &all))
        return false;
    return all > 0 && all <= INT_MAX && all / MOST_BYTES_A_FIELD <= made.types &&
           type_cache_count_use(type) <= USES_BEFORE_READING;
}

/* A result is packed too, so that unpacking leaves alone what the call does not write. */
int host_pack(const void *elements, MPI_Count count, MPI_Datatype type, bool is_result,
              packed_block **list, char **copy, size_t *bytes)
{
    int each, position = 0;
    PMPI_Type_size(type, &each);
    *bytes = (size_t)count * (size_t)each;
    packed_block *made = malloc(sizeof *made + *bytes);
    if (!made)
        return no_memory();
    *made = (packed_block){*list, (void *)elements, is_result, type, (int)count, (int)*bytes};
    *list = made;
    *copy = made->data;
    /* MPICH refuses to pack from MPI_BOTTOM, so shift the type to count from the copy's address. */
    if (!elements) {
        MPI_Aint to_zero = -(MPI_Aint)made;
        PMPI_Type_create_hindexed_block(1, made->count, &to_zero, type, &made->type);
        PMPI_Type_commit(&made->type);
        made->elements = made;
        made->count = 1;
    }
    return PMPI_Pack(made->elements, made->count, made->type, made->data, made->bytes, &position,
                     host_mpi.all)
               ? fail(MPI_ERR_TYPE, "the MPI library cannot pack a collective's datatype")
               : MPI_SUCCESS;
}

int host_packing_finish(packed_block *list, int error)
{
    for (packed_block *one; (one = list); free(one)) {
        list = one->next;
        if (one->is_result && !error &&
            PMPI_Unpack(one->data, one->bytes, &(int){0}, one->elements, one->count, one->type,
                        host_mpi.all))
            error = fail(MPI_ERR_TYPE, "the MPI library cannot unpack a collective's datatype");
        if (one->elements == one)
            PMPI_Type_free(&one->type);
    }
    return error;
}
