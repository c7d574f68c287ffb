/* The shortest job there is: it starts, meets once, and ends. */
#include <coll/coll.h>

#include <stdio.h>

int main(void)
{
    coll_team *world;
    if (coll_init(&world) || coll_barrier(world) || coll_finalize()) {
        fprintf(stderr, "barrier: %s\n", coll_error_message());
        return 1;
    }
    return 0;
}
