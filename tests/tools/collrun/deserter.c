/* Ranks reduce for ever, until the one that the argument names exits with 7. The others, should
 * they notice, exit with 1 as a careful program would. */
#include <coll/coll.h>

#include <stdlib.h>
#include <unistd.h>

int main(int count, char **arguments)
{
    coll_team *world;
    if (count != 2 || coll_init(&world))
        return 2;
    for (int32_t round = 0, sum;; round++) {
        if (round == 20 && coll_team_rank(world) == strtol(arguments[1], NULL, 10))
            _exit(7);
        if (coll_allreduce(world, &round, &sum, 1, COLL_INT32, COLL_SUM))
            _exit(1);
    }
}
