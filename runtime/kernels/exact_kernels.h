/* The vector loops of the exact sum, compiled once for each instruction set. runtime/exact_sum.c
 * calls them on blocks that fit the first-level cache, in the default floating-point mode. A
 * magnitude is given as the bits of an absolute value, which order as the values do. */
#ifndef RUNTIME_KERNELS_EXACT_KERNELS_H
#define RUNTIME_KERNELS_EXACT_KERNELS_H

#include "support/basics.h"

/* A block of this many integers below 2^52 cannot overflow their sum. */
enum { EXACT_BLOCK = 512, BITS_A_LEVEL = 52 };

typedef struct two_levels {
    int64_t high, low;
    bool has_rest;
} two_levels;

typedef const struct exact_kernels {
    uint64_t (*largest_magnitude)(const double *values, size_t count);
    /* For values of at most 2^e, and a pivot of 1.5 * 2^(e + 1). Splits each value into a multiple
     * of 2^(e - 51), a multiple of 2^(e - 103), and a rest. Returns the sums of those multiples.
     * `rests` may be `values`. `ahead` is memory that the caller reads next. */
    two_levels (*extract)(const double *values, double *rests, size_t count, double pivot,
                          const double *ahead);
    /* Splits each product into its rounded value and its error. Returns false if that may not be
     * exact for some: one that is not finite, or so small that its error would underflow. */
    bool (*multiply)(const double *values, const double *factors, double *products, double *errors,
                     size_t count);
} exact_kernels;

extern exact_kernels exact_kernels_portable;
#ifdef __x86_64__
extern exact_kernels exact_kernels_avx2, exact_kernels_avx512;
#endif

#endif
