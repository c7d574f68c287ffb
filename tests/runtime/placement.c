/* Prints the domain that a rank is bound to, or -1; and those that hold its share of the pool, as
 * "domain:pages". */
#include "harness/expect.h"
#include "runtime/state/team_state.h"

#include <numaif.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_DOMAINS = 16, COUNT = 100000 };

int main(void)
{
    static float terms[COUNT];
    coll_team *world;
    MUST(coll_init(&world));
    terms[COUNT - 1] = 1;
    MUST(coll_allreduce(world, COLL_IN_PLACE, terms, COUNT, COLL_FLOAT, COLL_SUM));
    EXPECT(terms[COUNT - 1] == (float)world->size);

    const pool *shared = world->transport.node->pool;
    size_t pages[MOST_DOMAINS] = {0};
    for (size_t offset = 0; offset < shared->share_bytes; offset += (size_t)getpagesize()) {
        void *page = (char *)pool_front(shared, shared->local_rank) + offset;
        int domain;
        (void)*(volatile char *)page;
        EXPECT(move_pages(0, 1, &page, NULL, &domain, 0) == 0 && domain >= 0 &&
               domain < MOST_DOMAINS);
        pages[domain]++;
    }
    printf("%d", team_locality(world, world->rank)->numa);
    for (int domain = 0; domain < MOST_DOMAINS; domain++)
        if (pages[domain])
            printf(" %d:%zu", domain, pages[domain]);
    putchar('\n');
    return coll_finalize();
}
