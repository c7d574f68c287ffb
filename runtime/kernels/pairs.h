/* Kernels for MPI_MINLOC and MPI_MAXLOC on pairs that are packed in libcoll's memory and padded in
 * the user's. The executor reaches them through a reduction (reduction.h), and so need not pack the
 * user's pairs first. They keep no state. */
#ifndef RUNTIME_KERNELS_PAIRS_H
#define RUNTIME_KERNELS_PAIRS_H

#include "runtime/kernels/kernel.h"

typedef struct pair_array {
    char *memory;
    size_t first; /* the index of the first pair that counts */
    bool is_padded;
} pair_array;

/* Computes out = left op right, like a kernel (kernel.h), for `count` pairs. It touches no
 * padding. */
typedef void pair_kernel(pair_array out, pair_array left, pair_array right, size_t count);

/* Returns NULL unless the type is a packed pair, and the operation is MINLOC or MAXLOC. */
pair_kernel *pair_kernel_for(coll_type type, coll_op op);

#endif
