/* Works out pi on all ranks, with no MPI:  collrun -n 4 example_pi */
#include <coll/coll.h>
#include <stdio.h>
#include <stdlib.h>

static void check(coll_status status)
{
    if (status != COLL_OK) {
        fprintf(stderr, "pi: %s\n", coll_error_message());
        exit(1);
    }
}

int main(void)
{
    coll_team *world;
    check(coll_init(&world));
    int rank = coll_team_rank(world), size = coll_team_size(world);

    int strips = rank == 0 ? 1000000 : 0;
    check(coll_bcast(world, &strips, 1, COLL_INT32, 0));

    /* The area under 4 / (1 + x * x), from 0 to 1. */
    double area = 0;
    for (int strip = rank; strip < strips; strip += size) {
        double x = (strip + 0.5) / strips;
        area += 4 / (1 + x * x) / strips;
    }
    check(coll_allreduce(world, COLL_IN_PLACE, &area, 1, COLL_DOUBLE, COLL_SUM));

    if (rank == 0)
        printf("%d ranks find that pi is %.10f\n", size, area);
    check(coll_finalize());
    return 0;
}
