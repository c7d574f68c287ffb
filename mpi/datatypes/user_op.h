/* A user's MPI_Op as a reduction over packed elements. Only blocking calls may use it, since it
 * calls the host. */
#ifndef MPI_DATATYPES_USER_OP_H
#define MPI_DATATYPES_USER_OP_H

#include "mpi/datatypes/datatype.h"
#include "runtime/kernels/reduction.h"

typedef struct user_op {
    reduction reduction;
    MPI_Op handle;
    datatype type;
    /* Unless the type is dense from offset 0: two vectors of `batch` elements in its own layout. */
    char *memory, *left, *right;
    size_t batch;
    int error; /* the first that combining met */
} user_op;

/* For a vector of `count` elements. The result of each rank has a multiple of `block` of them. The
 * structure must stay where it is. Returns FOR_HOST for a long vector that must not be cut. */
int user_op_open(user_op *op, MPI_Op handle, const datatype *type, size_t count, size_t block);
/* Returns the first error. Does nothing to a zeroed structure. */
int user_op_close(user_op *op);

#endif
