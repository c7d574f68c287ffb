#include "harness/unit.h"

#include "harness/random.h"
#include "tools/collrun/planning/placement.h"

#include <stdlib.h>
#include <string.h>

enum { HOSTS = 5, RANKS = 40 };

static char *mapping_of(int *host_of, int size)
{
    return process_mapping(&(launch){.size = size, .host_of = host_of, .host_count = HOSTS});
}

/* As MPICH reads it: block after block, and from the start again while ranks are left. */
static void expand(const char *mapping, int *node_of, int size)
{
    const char *first_block = mapping + strlen("(vector");
    char *at = (char *)first_block;
    for (int rank = 0; rank < size; at = at[1] == ')' ? (char *)first_block : at + 1) {
        long node = strtol(at + 2, &at, 10), nodes = strtol(at + 1, &at, 10);
        long each = strtol(at + 1, &at, 10);
        assert_true(nodes > 0 && each > 0);
        for (long i = 0; i < nodes * each && rank < size; i++)
            node_of[rank++] = (int)(node + i / each);
    }
}

TEST(regular_layouts_take_one_block)
{
    char *blocked = mapping_of((int[]){1, 1, 2, 2, 3, 3}, 6);
    char *cyclic = mapping_of((int[]){2, 0, 1, 2, 0, 1, 2}, 7);
    assert_string_equal(blocked, "(vector,(0,3,2))");
    assert_string_equal(cyclic, "(vector,(0,3,1))");
    free(blocked);
    free(cyclic);
}

TEST(ranks_share_a_node_exactly_when_they_share_a_host)
{
    uint64_t seed = 5;
    for (int trial = 0; trial < 2000; trial++) {
        int size = 1 + random_below(&seed, RANKS), period = 1 + random_below(&seed, size);
        int hosts = 1 + random_below(&seed, HOSTS), host_of[RANKS] = {0}, node_of[RANKS] = {0};
        for (int rank = 0; rank < size; rank++)
            host_of[rank] = rank < period ? random_below(&seed, hosts) : host_of[rank - period];
        char *mapping = mapping_of(host_of, size);
        expand(mapping, node_of, size);
        free(mapping);
        for (int a = 0; a < size; a++)
            for (int b = 0; b < a; b++)
                assert_int_equal(node_of[a] == node_of[b], host_of[a] == host_of[b]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regular_layouts_take_one_block),
        cmocka_unit_test(ranks_share_a_node_exactly_when_they_share_a_host)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
