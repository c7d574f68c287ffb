#include "mpi/datatypes/logical.h"

/* The value of .TRUE. for `type`, or 0 if the MPI library cannot tell. It is asked as late as
 * possible, since the library's Fortran bindings set the value. */
static int64_t true_of(MPI_Datatype type, size_t bytes)
{
    int64_t all_bits = -1, result = 0;
    if (bytes > sizeof result ||
        PMPI_Reduce_local(&all_bits, &result, 1, type, MPI_LOR) != MPI_SUCCESS)
        return 0;
    /* The host has written only the first `bytes` of the result, which are its low ones. */
    return bytes < sizeof result && result == (INT64_C(1) << 8 * bytes) - 1 ? -1 : result;
}

int logical_true(void)
{
    static atomic_int known;
    if (!known)
        known = true_of(MPI_LOGICAL, sizeof(int)) == -1 ? -1 : 1;
    return known;
}

const reduction *logical_reduction(const datatype *type, coll_op op)
{
    static _Atomic int64_t known[4];
    int width = __builtin_ctzll(type->bytes);
    if (op < COLL_LAND || op > COLL_LXOR || width >= (int)LENGTH(known))
        return NULL;
    if (!known[width])
        known[width] = true_of(type->handle, type->bytes);
    return known[width] == 1    ? reduction_predefined(type->element, op)
           : known[width] == -1 ? reduction_predefined(TYPE_MASK8 + width, op)
                                : NULL;
}
