#include "topology/described.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool load(hwloc_topology_t machine, const char *description)
{
    bool taken =
        strcmp(description, "here") == 0 ||
        (access(description, F_OK) == 0 ? hwloc_topology_set_xml(machine, description)
                                        : hwloc_topology_set_synthetic(machine, description)) == 0;
    return taken && hwloc_topology_load(machine) == 0;
}

static coll_status list_cores(hwloc_topology_t machine, locality **cores, int *count)
{
    int depth = hwloc_get_type_or_below_depth(machine, HWLOC_OBJ_CORE);
    *count = (int)hwloc_get_nbobjs_by_depth(machine, depth);
    if (!(*cores = calloc((size_t)*count, sizeof **cores)))
        return fail_for_memory();
    for (int i = 0; i < *count; i++)
        locality_locate(&(*cores)[i], machine,
                        hwloc_get_obj_by_depth(machine, depth, (unsigned)i)->cpuset);
    return COLL_OK;
}

coll_status described_cores(const char *description, locality **cores, int *count)
{
    hwloc_topology_t machine;
    if (hwloc_topology_init(&machine) != 0)
        return fail_for_memory();
    coll_status status =
        load(machine, description)
            ? list_cores(machine, cores, count)
            : fail(COLL_ERROR_ARGUMENT,
                   "hwloc cannot read the topology \"%s\". Give an XML file from lstopo, a "
                   "synthetic form such as \"package:2 numa:4 l3:2 core:8 pu:1\", or \"here\"",
                   description);
    hwloc_topology_destroy(machine);
    return status;
}
