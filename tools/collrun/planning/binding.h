/* Chooses the cores that a host's ranks run on, out of those that this process may use. Each proxy
 * plans for its own host, and each rank applies its set between fork and exec. The machine's
 * topology is loaded on first use, and kept. */
#ifndef TOOLS_COLLRUN_PLANNING_BINDING_H
#define TOOLS_COLLRUN_PLANNING_BINDING_H

#include "tools/collrun/planning/launch.h"

#include <hwloc.h>

hwloc_topology_t usable_machine(void);
int usable_cores(void);
/* Returns a set of processors for each of the host's ranks, or NULL if they are to stay unbound.
 * The caller frees the array. */
hwloc_cpuset_t *binding_plan(map_rule map, bind_rule bind, int ranks);
/* Binds this process, if the system lets it. */
void binding_apply(hwloc_const_cpuset_t processors);

#endif
