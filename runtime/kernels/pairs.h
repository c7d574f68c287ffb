/* MPI_MINLOC and MPI_MAXLOC on pairs that lie packed in libcoll's memory and padded in the user's.
 */
#ifndef RUNTIME_KERNELS_PAIRS_H
#define RUNTIME_KERNELS_PAIRS_H

#include "runtime/kernels/kernel.h"

typedef struct pair_array {
    char *memory;
    size_t first; /* the index of the first pair that counts */
    bool is_padded;
} pair_array;

/* As a kernel. It touches no padding. */
typedef void pair_kernel(pair_array out, pair_array left, pair_array right, size_t count);

/* NULL unless the type is a packed pair. */
pair_kernel *pair_kernel_for(coll_type type, coll_op op);

#endif
