/* The table of the operations that the program has made with coll_op_create. arguments.c looks them
 * up. A lock guards the table, so any thread may call. A lookup gives a copy, so the program may
 * free an operation while a request uses it. */
#ifndef RUNTIME_USER_OPS_H
#define RUNTIME_USER_OPS_H

#include "runtime/kernels/reduction.h"

/* Fills in all of *found but the element's size. Returns false if `op` was never created, or has
 * been freed. */
bool user_op_find(coll_op op, reduction *found);

#endif
