/* Localities, layouts and the tree inside a node, on machines that hwloc makes up. */
#include "algorithms/node/subgroups.h"
#include "harness/unit.h"
#include "topology/described.h"
#include "topology/quota.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CORES = 64 };

/* Two packages, each with two NUMA domains of two caches of eight cores. */
static locality locality_on(int first_core, int last_core)
{
    hwloc_topology_t machine;
    hwloc_topology_init(&machine);
    assert_int_equal(
        hwloc_topology_set_synthetic(machine, "pack:2 numa:2 l3:2 l2:8(size=1048576) core:1 pu:1"),
        0);
    assert_int_equal(hwloc_topology_load(machine), 0);
    hwloc_cpuset_t binding = hwloc_bitmap_alloc();
    hwloc_bitmap_set_range(binding, (unsigned)first_core, last_core);
    locality place = {.node = 1};
    locality_locate(&place, machine, binding);
    hwloc_bitmap_free(binding);
    hwloc_topology_destroy(machine);
    return place;
}

TEST(a_locality_names_the_domains_that_hold_its_binding)
{
    locality one = locality_on(43, 43), domain = locality_on(16, 31), all = locality_on(0, 63);
    assert_true(one.package == 1 && one.numa == 2 && one.cache == 5 && one.core_cache_bytes == MIB);
    assert_true(domain.package == 0 && domain.numa == 1 && domain.cache == SPREAD);
    assert_true(all.package == SPREAD && all.numa == SPREAD);
}

TEST(ranks_are_crowded_when_some_outnumber_their_cores_or_their_quota)
{
    const int ranks[] = {0, 1, 2};
    locality apart[] = {locality_on(0, 0), locality_on(1, 1), locality_on(0, 2)};
    assert_false(localities_are_crowded(apart, ranks, 3));
    assert_true(localities_are_crowded(
        (locality[]){locality_on(0, 1), locality_on(0, 1), locality_on(0, 1)}, ranks, 3));
    assert_true(localities_are_crowded(
        (locality[]){locality_on(4, 4), locality_on(4, 4), locality_on(8, 63)}, ranks, 3));
    for (int i = 0; i < 3; i++)
        apart[i].cpu_quota = 2.5F;
    assert_true(localities_are_crowded(apart, ranks, 3));
    apart[2].quota_group = 9;
    assert_false(localities_are_crowded(apart, ranks, 3));
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

TEST(the_tightest_quota_on_the_way_up_counts_in_both_cgroup_versions)
{
    const char *const folders[] = {"cgroups", "cgroups/job", "cgroups/job/step",
                                   "cgroups/cpu,cpuacct"};
    for (size_t i = 0; i < LENGTH(folders); i++)
        mkdir(folders[i], 0700);
    write_file("cgroups/job/cpu.max", "150000 100000\n");
    write_file("cgroups/job/step/cpu.max", "max 100000\n");
    write_file("cgroups/cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
    write_file("cgroups/cpu,cpuacct/cpu.cfs_period_us", "50000\n");
    write_file("cgroups/mine", "0::/job/step\n");
    assert_true(quota_of_process("cgroups/mine", "cgroups").cores == 1.5);
    write_file("cgroups/mine", "3:cpuset:/job\n2:cpu,cpuacct:/docker/1f\n");
    assert_true(quota_of_process("cgroups/mine", "cgroups").cores == 4);
    write_file("cgroups/mine", "0::/\n");
    assert_true(quota_of_process("cgroups/mine", "cgroups").cores == 0);
}

TEST(a_layout_lists_nodes_and_runs)
{
    const locality localities[] = {{.node = 7}, {.node = 9}, {.node = 7}, {.node = 9}, {.node = 5}};
    layout *team = layout_create(localities, (int[]){1, 3, 0, 4, 2}, 5);
    assert_true(team->nodes.count == 3 && team->nodes.smallest == 1 && team->nodes.largest == 2 &&
                team->runs.count == 4);
    assert_memory_equal(team->nodes.members, ((int[]){0, 1, 2, 4, 3}), 5 * sizeof(int));
    assert_memory_equal(team->local_index, ((int[]){0, 1, 0, 0, 1}), 5 * sizeof(int));
    layout_release(team);
}

typedef struct expected_tree {
    const char *machine;
    int depth;
    int sizes[DISTANCES];      /* of the subgroups in each tier */
    distance reach[DISTANCES]; /* how far apart their members lie */
    layout *team;
} expected_tree;

static void check_tree(builder *plan, const void *context)
{
    const expected_tree *wanted = context;
    const layout *team = wanted->team;
    const int first_leader = 21;
    for (int me = 0; me < team->size; me++) {
        subgroups tree =
            subgroups_of(plan, team, team->nodes.members, team->size, me, first_leader, false);
        assert_int_equal(tree.depth, wanted->depth);
        assert_int_equal(tree.inner_leaders.count, team->size / wanted->sizes[0]);
        assert_true(me != first_leader || tree.count == tree.depth);
        for (int tier = 0; tier < wanted->depth; tier++) {
            subgroup round = tree.path[tier];
            assert_int_equal(round.count, wanted->sizes[tier]);
            for (int i = 0; i < round.count; i++)
                assert_true(round.members[i] == round.leader ||
                            locality_distance(layout_locality(team, round.leader),
                                              layout_locality(team, round.members[i])) ==
                                wanted->reach[tier]);
        }
    }
}

/* Ranks are dealt out over the cores in no useful order. */
static void expect_tree(expected_tree wanted)
{
    locality *cores;
    int count, order[256];
    assert_int_equal(described_cores(wanted.machine, &cores, &count), COLL_OK);
    for (int rank = 0; rank < count; rank++)
        order[rank] = rank * 27 % count;
    wanted.team = layout_create(cores, order, count);
    free(plan_write(check_tree, &wanted));
    layout_release(wanted.team);
    free(cores);
}

TEST(a_wide_node_splits_by_cache_then_numa_domain_then_package)
{
    expect_tree((expected_tree){"pack:2 numa:4 l3:2 core:8 pu:1",
                                4,
                                {8, 2, 4, 2},
                                {SAME_CACHE, SAME_NUMA, SAME_PACKAGE, SAME_NODE}});
    expect_tree((expected_tree){
        "pack:2 numa:1 l3:4 core:8 pu:1", 3, {8, 4, 2}, {SAME_CACHE, SAME_NUMA, SAME_NODE}});
}

TEST(sub_numa_clusters_split_their_cache_and_a_large_one_gets_two_tiers)
{
    expect_tree((expected_tree){
        "pack:2 l3:1 numa:4 core:16 pu:1", 3, {16, 4, 2}, {SAME_CACHE, SAME_PACKAGE, SAME_NODE}});
    expect_tree((expected_tree){"pack:2 l3:1 numa:2 core:32 pu:1",
                                4,
                                {16, 2, 2, 2},
                                {SAME_CACHE, SAME_CACHE, SAME_PACKAGE, SAME_NODE}});
}

TEST(a_layout_sums_up_its_fullest_node)
{
    locality *cores;
    int count;
    assert_int_equal(
        described_cores("pack:2 l3:1(size=1048576) numa:2 core:4 pu:1", &cores, &count), COLL_OK);
    cores[15].node = 1;
    layout *team = layout_create(cores, (int[]){15, 0, 1, 4, 8, 2}, 6);
    assert_memory_equal(team->fullest.parts, ((int[]){3, 3, 2, 1}), sizeof team->fullest.parts);
    assert_int_equal(team->fullest.node, 1);
    assert_true(team->fullest.cores == 5 && team->fullest.caches == 2 &&
                team->fullest.cache_bytes == 2 * MIB);
    layout_release(team);
    free(cores);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_locality_names_the_domains_that_hold_its_binding),
        cmocka_unit_test(ranks_are_crowded_when_some_outnumber_their_cores_or_their_quota),
        cmocka_unit_test(the_tightest_quota_on_the_way_up_counts_in_both_cgroup_versions),
        cmocka_unit_test(a_layout_lists_nodes_and_runs),
        cmocka_unit_test(a_wide_node_splits_by_cache_then_numa_domain_then_package),
        cmocka_unit_test(sub_numa_clusters_split_their_cache_and_a_large_one_gets_two_tiers),
        cmocka_unit_test(a_layout_sums_up_its_fullest_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
