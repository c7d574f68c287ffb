/* Localities, layouts and the tree inside a node, on machines that hwloc makes up. */
#include "algorithms/node/subgroups.h"
#include "harness/unit.h"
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

static void check_subgroups(builder *plan, const void *context)
{
    const layout *team = context;
    const int first_leader = 21, sizes[] = {8, 4, 2};
    for (int me = 0; me < CORES; me++) {
        subgroups tree =
            subgroups_of(plan, team, team->nodes.members, CORES, me, first_leader, false);
        assert_true(!tree.flat && tree.inner_leaders.count == 8 && tree.count <= 3 &&
                    (me != first_leader || tree.count == 3));
        for (int tier = 0; tier < tree.count && tier < 3; tier++) {
            assert_int_equal(tree.mine[tier].count, sizes[tier]);
            for (int i = 0; i < tree.mine[tier].count; i++) {
                const locality *mine = layout_locality(team, me),
                               *theirs = layout_locality(team, tree.mine[tier].members[i]);
                assert_true(tier == 2 || (tier == 1 ? mine->package == theirs->package
                                                    : mine->cache == theirs->cache));
            }
        }
    }
}

TEST(a_wide_node_splits_by_cache_and_then_by_package)
{
    static locality localities[CORES];
    for (int rank = 0; rank < CORES; rank++)
        localities[rank] = locality_on(rank * 27 % CORES, rank * 27 % CORES);
    layout *team = layout_create(localities, NULL, CORES);
    assert_true(team->split_nodes);
    free(plan_write(check_subgroups, team));
    layout_release(team);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_locality_names_the_domains_that_hold_its_binding),
        cmocka_unit_test(ranks_are_crowded_when_some_outnumber_their_cores_or_their_quota),
        cmocka_unit_test(the_tightest_quota_on_the_way_up_counts_in_both_cgroup_versions),
        cmocka_unit_test(a_layout_lists_nodes_and_runs),
        cmocka_unit_test(a_wide_node_splits_by_cache_and_then_by_package),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
