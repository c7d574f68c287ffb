/* The operations that the program has made with coll_op_create. */
#ifndef RUNTIME_USER_OPS_H
#define RUNTIME_USER_OPS_H

#include "runtime/kernels/reduction.h"

/* Fills in all but the element's size. Returns false for an operation that is not, or no longer,
 * there. */
bool user_op_find(coll_op op, reduction *found);

#endif
