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
} reduction;

/* NULL where the type lacks the operation. The result lives for ever. */
const reduction *reduction_predefined(coll_type type, coll_op op);
/* 0 for what is no type. */
size_t type_bytes(coll_type type);
const char *type_name(coll_type type);
const char *op_name(coll_op op);

/* As a kernel, through the user's function. Where out is left, it needs `bytes` of spare room. */
void reduction_call_user(const reduction *how, void *out, const void *left, const void *right,
                         size_t bytes, void *spare);

#endif
