/* What each of MPI's type constructors means, as loops. Both calls take over the reference to
 * `inner`, which is one element of an inner type. */
#ifndef MPI_DATATYPES_COMBINERS_H
#define MPI_DATATYPES_COMBINERS_H

#include "mpi/datatypes/contents.h"
#include "runtime/datatypes/type_loop.h"

/* For every constructor but that of a struct, which alone has several inner types. */
type_loop combiner_apply(const contents *made, type_loop inner, ptrdiff_t extent);

static inline size_t struct_field_length(const contents *made, size_t field)
{
    return (size_t)contents_number(made, 1 + field);
}

void struct_add_field(const contents *made, size_t field, type_loop inner, ptrdiff_t extent,
                      type_builder *fields);

#endif
