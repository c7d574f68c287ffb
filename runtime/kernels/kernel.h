/* A "kernel" is a loop that combines arrays of one type by one predefined operation. This header
 * has the kernels' signatures, and the element types that only MPI has. Kernels keep no state, so
 * any thread may run them, and their buffers may have any alignment. */
#ifndef RUNTIME_KERNELS_KERNEL_H
#define RUNTIME_KERNELS_KERNEL_H

#include "support/basics.h"
#include "support/status.h"

/* Types that only MPI has. They follow the public ones. */
enum {
    /* MPI's pairs without their padding, as packing leaves them. */
    TYPE_PACKED_INT16_PAIR = COLL_LONG_DOUBLE_PAIR + 1,
    TYPE_PACKED_INT64_PAIR,
    TYPE_PACKED_DOUBLE_PAIR,
    TYPE_PACKED_LONG_DOUBLE_PAIR,
    /* Fortran's pairs, whose index has the value's type. */
    TYPE_TWO_FLOATS,
    TYPE_TWO_DOUBLES,
    /* Fortran's INTEGER*16, REAL*16 and COMPLEX*32. */
    TYPE_INT128,
    TYPE_UINT128,
    TYPE_QUAD,
    TYPE_QUAD_COMPLEX,
    /* Fortran's LOGICALs, where true has all bits set. */
    TYPE_MASK8,
    TYPE_MASK16,
    TYPE_MASK32,
    TYPE_MASK64,
    TYPES
};
enum { OPS = COLL_MAXLOC + 1 };

/* out = left op right. out may be left or right, and overlaps neither otherwise. */
typedef void kernel(void *out, const void *left, const void *right, size_t bytes);
/* out = (in[0] op in[1]) op (in[2] op in[3]), with the same rule for overlap. */
typedef void kernel_of_four(void *out, const char *const in[4], size_t bytes);
/* Divides each element by the number of ranks, in place. */
typedef void division(void *data, size_t bytes, int ranks);

/* Converts `count` elements between half or bfloat16 and float. */
typedef void conversion(void *to, const void *from, size_t count);

#endif
