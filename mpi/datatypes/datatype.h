/* What libcoll needs to know of an MPI datatype. */
#ifndef MPI_DATATYPES_DATATYPE_H
#define MPI_DATATYPES_DATATYPE_H

#include "mpi/host/library.h"
#include "runtime/datatypes/type_map.h"

#include <coll/coll.h>

typedef struct datatype {
    MPI_Datatype handle;
    size_t bytes; /* of data in one element */
    ptrdiff_t extent;
    bool dense;        /* from `start` on, elements look in memory as they do packed */
    bool contiguous;   /* one element does, whatever the extent */
    coll_type element; /* packed; 0 for a derived type */
    ptrdiff_t start;   /* of the first byte, from the buffer's address; 0 unless contiguous */
    /* NULL if dense. It counts from the buffer's address, without `start`. It lasts until the user
     * frees the type, so a call that outlives its entry point must hold it. */
    const type_map *map;
} datatype;

/* Whether that many elements can be used where they lie, from `start` on. */
static inline bool datatype_is_dense_for(const datatype *type, size_t count)
{
    return type->dense || (type->contiguous && count <= 1);
}

#endif
