/* Turns the arguments of each MPI type constructor (its "combiner") into the loops of
 * runtime/datatypes/type_loop.h, for decode.c. `inner` describes one element of the constructor's
 * inner type. Both functions that take it also take over the caller's reference to it. */
#ifndef MPI_DATATYPES_COMBINERS_H
#define MPI_DATATYPES_COMBINERS_H

#include "mpi/datatypes/contents.h"
#include "runtime/datatypes/type_loop.h"

/* Applies any constructor except that of a struct, which alone has several inner types. */
type_loop combiner_apply(const contents *made, type_loop inner, ptrdiff_t extent);

static inline size_t struct_field_length(const contents *made, size_t field)
{
    return (size_t)contents_number(made, 1 + field);
}

void struct_add_field(const contents *made, size_t field, type_loop inner, ptrdiff_t extent,
                      type_builder *fields);

#endif
