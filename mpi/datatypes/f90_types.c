#include "mpi/datatypes/f90_types.h"

#include "mpi/datatypes/contents.h"
#include "runtime/kernels/reduction.h"

#include <float.h>

/* x86's long double has the size of a quad, so the digits that the program asked for tell them
 * apart. */
static bool needs_quad(MPI_Datatype handle)
{
    int digits_and_range[2] = {0};
    PMPI_Type_get_contents(handle, 2, 0, 0, digits_and_range, NULL, NULL);
    return digits_and_range[0] > LDBL_DIG;
}

static coll_type first_of_size(const coll_type *types, size_t count, size_t bytes)
{
    for (const coll_type *type = types; type < types + count; type++)
        if (type_bytes(*type) == bytes)
            return *type;
    return 0;
}

coll_type element_of_f90_type(const datatype *type)
{
    static const coll_type integers[] = {COLL_INT8, COLL_INT16, COLL_INT32, COLL_INT64,
                                         TYPE_INT128};
    int combiner = type->dense ? envelope_of(type->handle).combiner : MPI_UNDEFINED;
    if (combiner == MPI_COMBINER_F90_INTEGER)
        return first_of_size(integers, LENGTH(integers), type->bytes);
    if (combiner != MPI_COMBINER_F90_REAL && combiner != MPI_COMBINER_F90_COMPLEX)
        return 0;
    bool is_quad = needs_quad(type->handle);
    coll_type reals[] = {COLL_FLOAT, COLL_DOUBLE, is_quad ? TYPE_QUAD : COLL_LONG_DOUBLE},
              complexes[] = {COLL_FLOAT_COMPLEX, COLL_DOUBLE_COMPLEX,
                             is_quad ? TYPE_QUAD_COMPLEX : COLL_LONG_DOUBLE_COMPLEX};
    return first_of_size(combiner == MPI_COMBINER_F90_REAL ? reals : complexes, LENGTH(reals),
                         type->bytes);
}
