#include "tools/collrun/planning/binding.h"

#include "topology/quota.h"

#include <stdlib.h>

hwloc_topology_t usable_machine(void)
{
    static hwloc_topology_t machine;
    if (machine)
        return machine;
    if (hwloc_topology_init(&machine) != 0)
        die(EXIT_LAUNCH, "out of memory");
    hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    hwloc_cpuset_t allowed = hwloc_bitmap_alloc();
    if (!allowed || hwloc_topology_load(machine) != 0)
        die(EXIT_LAUNCH, "hwloc cannot read this machine's topology");
    if (hwloc_topology_is_thissystem(machine) &&
        hwloc_get_cpubind(machine, allowed, HWLOC_CPUBIND_PROCESS) == 0)
        hwloc_topology_restrict(machine, allowed, HWLOC_RESTRICT_FLAG_REMOVE_CPULESS);
    hwloc_bitmap_free(allowed);
    return machine;
}

static int core_depth(hwloc_topology_t machine)
{
    return hwloc_get_type_or_below_depth(machine, HWLOC_OBJ_CORE);
}

int usable_cores(void)
{
    hwloc_topology_t machine = usable_machine();
    int cores = (int)hwloc_get_nbobjs_by_depth(machine, core_depth(machine));
    if (!hwloc_topology_is_thissystem(machine))
        return cores;
    double quota = quota_of_process("/proc/self/cgroup", "/sys/fs/cgroup").cores;
    return quota > 0 && quota < cores ? more((int)quota, 1) : cores;
}

/* The first object of the type over a core; the whole machine if it has none. */
static hwloc_obj_t domain_of(hwloc_topology_t machine, hwloc_obj_t core, hwloc_obj_type_t type)
{
    hwloc_obj_t domain =
        hwloc_get_next_obj_covering_cpuset_by_type(machine, core->cpuset, type, NULL);
    return domain ? domain : hwloc_get_root_obj(machine);
}

/* Orders the cores round-robin over the domains of type `round`: the first of each, then the second
 * of each, and so on. */
static hwloc_obj_t *cores_in_turn(hwloc_topology_t machine, hwloc_obj_type_t round)
{
    int depth = core_depth(machine), count = (int)hwloc_get_nbobjs_by_depth(machine, depth);
    hwloc_obj_t *cores = allocate(count, sizeof(hwloc_obj_t)), previous = NULL;
    int *turn = allocate(count, sizeof *turn);
    for (int i = 0; i < count; i++) {
        hwloc_obj_t domain = domain_of(machine, hwloc_get_obj_by_depth(machine, depth, i), round);
        turn[i] = domain == previous ? turn[i - 1] + 1 : 0;
        previous = domain;
    }
    for (int now = 0, listed = 0; listed < count; now++)
        for (int i = 0; i < count; i++)
            if (turn[i] == now)
                cores[listed++] = hwloc_get_obj_by_depth(machine, depth, i);
    free(turn);
    return cores;
}

hwloc_cpuset_t *binding_plan(map_rule map, bind_rule bind, int ranks)
{
    if (bind == BIND_SHARE && map >= MAP_PACKAGE)
        bind = map == MAP_PACKAGE ? BIND_PACKAGE : BIND_NUMA;
    /* A lone rank's share is the whole machine, so it stays unbound and the topology is not
     * loaded. */
    if (bind == BIND_NONE || ranks <= (bind == BIND_SHARE) || ranks > usable_cores())
        return NULL;
    hwloc_topology_t machine = usable_machine();
    hwloc_cpuset_t *sets = allocate(ranks, sizeof(hwloc_cpuset_t));
    if (bind == BIND_SHARE) {
        hwloc_obj_t root = hwloc_get_root_obj(machine);
        hwloc_distrib(machine, &root, 1, sets, ranks, core_depth(machine), 0);
        return sets;
    }
    hwloc_obj_t *cores = cores_in_turn(machine, map == MAP_PACKAGE ? HWLOC_OBJ_PACKAGE
                                                : map == MAP_NUMA  ? HWLOC_OBJ_NUMANODE
                                                                   : HWLOC_OBJ_MACHINE);
    hwloc_obj_type_t unit = bind == BIND_PACKAGE ? HWLOC_OBJ_PACKAGE : HWLOC_OBJ_NUMANODE;
    for (int i = 0; i < ranks; i++)
        sets[i] = (bind == BIND_CORE ? cores[i] : domain_of(machine, cores[i], unit))->cpuset;
    free(cores);
    return sets;
}

void binding_apply(hwloc_const_cpuset_t processors)
{
    hwloc_set_cpubind(usable_machine(), processors, HWLOC_CPUBIND_THREAD);
}
