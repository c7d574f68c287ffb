/* How elements are combined: a kernel for a predefined type and operation, or a user's function. */
#ifndef RUNTIME_KERNELS_REDUCTION_H
#define RUNTIME_KERNELS_REDUCTION_H

#include "runtime/kernels/pairs.h"

typedef struct float_form {
    conversion *widen, *narrow;
    kernel *kernel; /* on floats */
} float_form;

typedef struct reduction {
    kernel *kernel; /* NULL for a user's function */
    coll_op_function *function;
    void *context;
    size_t element; /* bytes; vectors are split only between elements */
    bool commutative;
    bool exact; /* the order of combining cannot change the result */
    /* It is exact, and all MPI libraries get it right. Some saturate sums of short integers, or
     * compare unsigned ones as signed. */
    bool suits_hosts;
    coll_op op; /* 0 for a user's function */
    pair_kernel *pair_kernel;
    kernel_of_four *of_four; /* or NULL */
    /* Of a sum or product of half or bfloat16, whose longer steps work in float; or else NULL. */
    const struct float_form *in_float;
    division *divide; /* of an average, which is a sum until average_finish; or else NULL */
} reduction;

/* What turns the sum in a call's output into an average. The C API applies it when the program
 * learns that the call has ended. */
typedef struct average {
    division *divide; /* NULL for any other operation */
    void *output;
    size_t bytes;
    int ranks;
} average;

static inline void average_finish(const average *sum)
{
    if (sum->divide && sum->ranks > 1)
        sum->divide(sum->output, sum->bytes, sum->ranks);
}

/* NULL where the type lacks the operation. The result lives for ever. */
const reduction *reduction_predefined(coll_type type, coll_op op);
/* The reduction for COLL_AVG, or NULL for a type that has no sum. */
const reduction *reduction_of_average(coll_type type);
/* 0 for what is no type. */
size_t type_bytes(coll_type type);
const char *type_name(coll_type type);
const char *op_name(coll_op op);

/* As a kernel, through the user's function. Where out is left, it needs `bytes` of spare room. */
void reduction_call_user(const reduction *how, void *out, const void *left, const void *right,
                         size_t bytes, void *spare);

#endif
