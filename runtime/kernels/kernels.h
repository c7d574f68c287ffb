/* The reduction kernels, compiled once for each instruction set. */
#ifndef RUNTIME_KERNELS_KERNELS_H
#define RUNTIME_KERNELS_KERNELS_H

#include "runtime/kernels/kernel.h"

/* NULL where a type lacks an operation. */
typedef const struct kernel_set {
    kernel *of[TYPES][OPS];
    conversion *widen_half, *narrow_half, *widen_bfloat16, *narrow_bfloat16;
    kernel_of_four *sum_of_four[TYPES]; /* of the common types */
    division *divide[TYPES];
} kernel_set;

extern kernel_set kernels_portable;
#ifdef __x86_64__
extern kernel_set kernels_avx2, kernels_avx512;
#endif

enum { MOST_KERNEL_SETS = 3 };
/* The sets that this processor can run, the best last. Returns their number. */
int kernel_sets(kernel_set *sets[MOST_KERNEL_SETS]);

#endif
