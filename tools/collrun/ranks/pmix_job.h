/* Tells OpenPMIx's server what a rank may ask about its job. */
#ifndef TOOLS_COLLRUN_RANKS_PMIX_JOB_H
#define TOOLS_COLLRUN_RANKS_PMIX_JOB_H

#include "tools/collrun/planning/launch.h"

#include <hwloc.h>
#include <pmix_server.h>

/* Also admits the host's ranks. `processors` is as for pmix_serve. */
pmix_status_t pmix_register_job(const pmix_nspace_t name, const launch *job, int host,
                                hwloc_cpuset_t *processors);

#endif
