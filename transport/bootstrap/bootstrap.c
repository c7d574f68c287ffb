#include "transport/bootstrap/bootstrap.h"

typedef struct callback {
    coll_allgather_function *allgather;
    void *context;
} callback;

static coll_status gather_by_callback(void *context, const void *mine, void *all, size_t bytes)
{
    const callback *user = context;
    int code = user->allgather(mine, all, bytes, user->context);
    return code == 0 ? COLL_OK
                     : fail(COLL_ERROR_SYSTEM, "the allgather callback returned %d", code);
}

coll_status bootstrap_from_callback(int rank, int size, coll_allgather_function *allgather,
                                    void *context, bootstrap *opened)
{
    if (rank < 0 || rank >= size)
        return fail(COLL_ERROR_ARGUMENT, "a job of %d ranks has no rank %d", size, rank);
    if (!allgather)
        return fail(COLL_ERROR_ARGUMENT, "the allgather callback is NULL");
    static callback user; /* a process is in one job at a time */
    user = (callback){allgather, context};
    *opened = (bootstrap){rank, size, &user, gather_by_callback};
    return COLL_OK;
}
