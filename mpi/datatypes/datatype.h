/* What libcoll needs to know of an MPI datatype. */
#ifndef MPI_DATATYPES_DATATYPE_H
#define MPI_DATATYPES_DATATYPE_H

#include "mpi/host/library.h"

#include <coll/coll.h>

typedef struct datatype {
    MPI_Datatype handle;
    size_t bytes; /* of data in one element */
    ptrdiff_t extent;
    bool dense;        /* in memory, elements look as they do packed */
    coll_type element; /* packed; 0 for a derived type */
} datatype;

#endif
