/* A "reduction" says how a call combines elements: by a kernel for a predefined type and operation,
 * or by a user's function. The C API and the MPI layer look one up for each call, and the executor
 * applies it. The predefined ones are set up when the library is loaded and never change, so any
 * thread may use them. */
#ifndef RUNTIME_KERNELS_REDUCTION_H
#define RUNTIME_KERNELS_REDUCTION_H

#include "runtime/kernels/pairs.h"

/* How to combine half or bfloat16 values as floats, so that a step rounds only once. */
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
    /* The reduction is exact, and all MPI libraries get it right. Some saturate sums of short
     * integers, or compare unsigned ones as signed. */
    bool suits_hosts;
    coll_op op; /* 0 for a user's function */
    pair_kernel *pair_kernel;
    kernel_of_four *of_four; /* or NULL */
    /* Set for a sum or product of half or bfloat16, whose steps with more than two operands work in
     * float. Otherwise NULL. */
    const struct float_form *in_float;
    division *divide; /* set for an average, which is a sum until average_finish */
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

/* Returns NULL if the type lacks the operation. The result is never freed. */
const reduction *reduction_predefined(coll_type type, coll_op op);
/* The reduction for COLL_AVG, or NULL for a type that has no sum. */
const reduction *reduction_of_average(coll_type type);
/* Returns the size of an element, or 0 if `type` is not a type. */
size_t type_bytes(coll_type type);
const char *type_name(coll_type type);
const char *op_name(coll_op op);

/* Computes out = left op right with the user's function. If `out` is `left`, `spare` must have room
 * for `bytes`. */
void reduction_call_user(const reduction *how, void *out, const void *left, const void *right,
                         size_t bytes, void *spare);

#endif
