/* Wraps a user's MPI_Op as a reduction of the runtime's, over packed elements. It calls the host
 * (MPI_Reduce_local), which the helper thread may not do, so only blocking calls may use it.
 * translate() opens a user_op for one call, and call_serve closes it afterwards. */
#ifndef MPI_DATATYPES_USER_OP_H
#define MPI_DATATYPES_USER_OP_H

#include "mpi/datatypes/datatype.h"
#include "runtime/kernels/reduction.h"

typedef struct user_op {
    reduction reduction;
    MPI_Op handle;
    datatype type;
    /* Two scratch vectors of `batch` elements in the type's own layout. They are not needed, and
     * `memory` is NULL, if the type is dense from offset 0. */
    char *memory, *left, *right;
    size_t batch;
    int error; /* the first error from MPI_Reduce_local */
} user_op;

/* Prepares to reduce a vector of `count` elements, where each rank's result has a multiple of
 * `block` elements. *op points at itself, so it must not move. Returns an MPI error class, or
 * FOR_HOST for a long vector that must not be cut. */
int user_op_open(user_op *op, MPI_Op handle, const datatype *type, size_t count, size_t block);
/* Frees the scratch vectors and returns the first error. A zeroed structure may be closed too. */
int user_op_close(user_op *op);

#endif
