/* The tables of reduction kernels. kernels.c is compiled once for each instruction set, and each
 * copy defines one table. reduction.c picks the best that the processor can run, when the library
 * is loaded. */
#ifndef RUNTIME_KERNELS_KERNELS_H
#define RUNTIME_KERNELS_KERNELS_H

#include "runtime/kernels/kernel.h"

/* An entry is NULL where a type lacks the operation. */
typedef const struct kernel_set {
    kernel *of[TYPES][OPS];
    conversion *widen_half, *narrow_half, *widen_bfloat16, *narrow_bfloat16;
    kernel_of_four *sum_of_four[TYPES]; /* only for the common types */
    division *divide[TYPES];
} kernel_set;

extern kernel_set kernels_portable;
#ifdef __x86_64__
extern kernel_set kernels_avx2, kernels_avx512;
#endif

enum { MOST_KERNEL_SETS = 3 };
/* Lists the sets that this processor can run, the best last. Returns their number. */
int kernel_sets(kernel_set *sets[MOST_KERNEL_SETS]);

#endif
