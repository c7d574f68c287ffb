/* Written against release 0.1.0, and built with its header. It never changes. */
#include "coll/coll.h"

#include <stdio.h>

static void append_digit(const void *left, void *right, size_t count, void *base)
{
    for (size_t i = 0; i < count; i++)
        ((int *)right)[i] += *(const int *)base * ((const int *)left)[i];
}

int main(void)
{
    static double sums[512];
    coll_team *world, *reversed;
    coll_request *request;
    coll_op append;
    int base = 10, digits = 0, order[2];
    if (coll_init(&world))
        return 1;
    int rank = coll_team_rank(world), digit = rank + 1;
    sums[511] = digit;
    if (coll_allreduce(world, COLL_IN_PLACE, sums, 512, COLL_DOUBLE, COLL_SUM) ||
        coll_op_create(append_digit, &base, 0, &append) ||
        coll_ireduce(world, &digit, &digits, 1, COLL_INT32, append, 0, &request) ||
        coll_wait(&request) || coll_team_split(world, 0, -rank, &reversed) ||
        coll_allgather_init(reversed, &digit, order, 1, COLL_INT32, &request) ||
        coll_start(request) || coll_wait(&request) || coll_request_free(&request) ||
        coll_bcast(world, order, 1, COLL_INT32, 2) != COLL_ERROR_ROOT)
        return 2;
    if (rank == 0)
        printf("%g %d %d%d\n", sums[511], digits, order[0], order[1]);
    return coll_team_free(reversed) || coll_op_free(append) || coll_finalize();
}
