#include "topology/locality.h"

#include "topology/quota.h"

#include <stdio.h>
#include <unistd.h>

/* Hashes both the host name and the boot id: two machines can share a name, and two containers that
 * act as hosts can share a kernel. */
uint64_t locality_node(void)
{
    char host[sizeof((locality *)0)->hostname] = "", boot[64] = "";
    gethostname(host, sizeof host - 1);
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    if (file) {
        if (!fgets(boot, sizeof boot, file))
            boot[0] = '\0';
        fclose(file);
    }
    return hash_text(hash_text(0, host), boot);
}

static hwloc_obj_t covering(hwloc_topology_t machine, hwloc_obj_type_t type,
                            hwloc_const_cpuset_t binding)
{
    hwloc_obj_t object = hwloc_get_next_obj_covering_cpuset_by_type(machine, binding, type, NULL);
    return object && hwloc_bitmap_isincluded(binding, object->cpuset) ? object : NULL;
}

static int32_t index_of(const struct hwloc_obj *object)
{
    return object ? (int32_t)object->logical_index : SPREAD;
}

static uint32_t cache_bytes(hwloc_topology_t machine, hwloc_obj_type_t level)
{
    hwloc_obj_t cache = hwloc_get_obj_by_type(machine, level, 0);
    return cache ? (uint32_t)smaller(cache->attr->cache.size, UINT32_MAX) : 0;
}

void locality_locate(locality *place, hwloc_topology_t machine, hwloc_const_cpuset_t binding)
{
    bool third_level = hwloc_get_nbobjs_by_type(machine, HWLOC_OBJ_L3CACHE) > 0;
    place->package = index_of(covering(machine, HWLOC_OBJ_PACKAGE, binding));
    hwloc_obj_type_t last_level = third_level ? HWLOC_OBJ_L3CACHE : HWLOC_OBJ_L2CACHE;
    place->cache = index_of(covering(machine, last_level, binding));
    hwloc_obj_t numa = covering(machine, HWLOC_OBJ_NUMANODE, binding);
    place->numa = numa ? (int32_t)numa->os_index : SPREAD; /* the number that libnuma knows */
    place->core_cache_bytes = cache_bytes(machine, HWLOC_OBJ_L2CACHE);
    place->last_cache_bytes = cache_bytes(machine, last_level);
    for (int cpu = hwloc_bitmap_first(binding); cpu >= 0; cpu = hwloc_bitmap_next(binding, cpu))
        place->cpus[cpu / 64 % LOCALITY_CPU_WORDS] |= UINT64_C(1) << cpu % 64;
}

coll_status locality_discover(locality *mine)
{
    *mine = (locality){.pid = getpid()};
    gethostname(mine->hostname, sizeof mine->hostname - 1);
    mine->node = locality_node();
    quota quota = quota_of_process("/proc/self/cgroup", "/sys/fs/cgroup");
    mine->cpu_quota = (float)quota.cores;
    mine->quota_group = quota.group;

    hwloc_topology_t machine;
    if (hwloc_topology_init(&machine) != 0)
        return fail_for_memory();
    /* hwloc's x86 back end binds to every core in turn, which disturbs the other ranks and adds
     * nothing on Linux. */
    hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    /* Indices must mean the same to ranks in different cgroups. */
    hwloc_topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    hwloc_cpuset_t binding = hwloc_bitmap_alloc();
    bool known = binding && hwloc_topology_load(machine) == 0 &&
                 hwloc_get_cpubind(machine, binding, HWLOC_CPUBIND_PROCESS) == 0;
    if (known) {
        hwloc_bitmap_and(binding, binding, hwloc_topology_get_topology_cpuset(machine));
        locality_locate(mine, machine, binding);
    }
    hwloc_bitmap_free(binding);
    hwloc_topology_destroy(machine);
    return known ? COLL_OK : fail(COLL_ERROR_SYSTEM, "hwloc cannot read this machine's topology");
}

static bool may_run_only_within(const locality *inner, const uint64_t *cpus)
{
    for (int word = 0; word < LOCALITY_CPU_WORDS; word++)
        if (inner->cpus[word] & ~cpus[word])
            return false;
    return true;
}

static bool outnumber(const locality *localities, const int *ranks, int count, const uint64_t *cpus)
{
    int excess = 0;
    for (int i = 0; i < count; i++)
        excess += may_run_only_within(&localities[ranks[i]], cpus);
    for (int word = 0; word < LOCALITY_CPU_WORDS; word++)
        excess -= __builtin_popcountll(cpus[word]);
    return excess > 0;
}

bool localities_are_crowded(const locality *localities, const int *ranks, int count)
{
    uint64_t all[LOCALITY_CPU_WORDS] = {0};
    for (int i = 0; i < count; i++) {
        const locality *one = &localities[ranks[i]];
        int sharing = 0;
        for (int j = 0; j < count; j++)
            sharing += localities[ranks[j]].quota_group == one->quota_group;
        if ((one->cpu_quota > 0 && (float)sharing > one->cpu_quota) ||
            outnumber(localities, ranks, count, one->cpus))
            return true;
        for (int word = 0; word < LOCALITY_CPU_WORDS; word++)
            all[word] |= one->cpus[word];
    }
    return outnumber(localities, ranks, count, all);
}
