#include "runtime/user_ops.h"

#include <pthread.h>

enum { FIRST_USER_OP = 1024, MOST_USER_OPS = 1024 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static reduction user_ops[MOST_USER_OPS];

coll_status coll_op_create(coll_op_function *function, void *context, int commutative, coll_op *op)
{
    if (!function || !op)
        return fail(COLL_ERROR_ARGUMENT,
                    "coll_op_create needs a function, and an address for the operation");
    int index = 0;
    pthread_mutex_lock(&lock);
    while (index < MOST_USER_OPS && user_ops[index].function)
        index++;
    if (index < MOST_USER_OPS)
        user_ops[index] =
            (reduction){.function = function, .context = context, .commutative = commutative != 0};
    pthread_mutex_unlock(&lock);
    if (index == MOST_USER_OPS)
        return fail(COLL_ERROR_MEMORY, "a program may have at most %d operations at a time",
                    MOST_USER_OPS);
    *op = FIRST_USER_OP + index;
    return COLL_OK;
}

static bool look_up(coll_op op, reduction *found, bool remove)
{
    if (op < FIRST_USER_OP || op >= FIRST_USER_OP + MOST_USER_OPS)
        return false;
    pthread_mutex_lock(&lock);
    *found = user_ops[op - FIRST_USER_OP];
    if (remove)
        user_ops[op - FIRST_USER_OP].function = NULL;
    pthread_mutex_unlock(&lock);
    return found->function != NULL;
}

bool user_op_find(coll_op op, reduction *found)
{
    return look_up(op, found, false);
}

coll_status coll_op_free(coll_op op)
{
    reduction freed;
    return look_up(op, &freed, true)
               ? COLL_OK
               : fail(COLL_ERROR_OP, "%d is no operation from coll_op_create", op);
}
