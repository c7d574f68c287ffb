/* The description of an MPI datatype that the translation of calls works with; describe.h provides
 * it. "Packed" means that the data bytes follow each other without holes. A description may be
 * copied freely, but does not hold a reference to its map. */
#ifndef MPI_DATATYPES_DATATYPE_H
#define MPI_DATATYPES_DATATYPE_H

#include "mpi/host/library.h"
#include "runtime/datatypes/type_map.h"

#include <coll/coll.h>

typedef struct datatype {
    MPI_Datatype handle;
    size_t bytes; /* the data bytes in one element */
    ptrdiff_t extent;
    bool dense;        /* from `start` on, elements look in memory as they do packed */
    bool contiguous;   /* a single element has no holes, whatever the extent */
    coll_type element; /* the runtime's type for a packed element; 0 for a derived type */
    ptrdiff_t start;   /* the first byte's offset from the buffer; 0 unless contiguous */
    /* The type's layout, or NULL if it is dense. Its offsets count from the buffer's address,
     * without `start`. The map lasts until the user frees the type, so a call that outlives its
     * entry point must take a reference. */
    const type_map *map;
} datatype;

/* Whether that many elements can be used where they lie, from `start` on. */
static inline bool datatype_is_dense_for(const datatype *type, size_t count)
{
    return type->dense || (type->contiguous && count <= 1);
}

#endif
