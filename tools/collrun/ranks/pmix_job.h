/* Tells OpenPMIx's server what a rank may ask about its job: the hosts, the programs, and the local
 * ranks' places. pmix_server.c calls it once, after starting the library and before any rank
 * starts. */
#ifndef TOOLS_COLLRUN_RANKS_PMIX_JOB_H
#define TOOLS_COLLRUN_RANKS_PMIX_JOB_H

#include "tools/collrun/planning/launch.h"

#include <hwloc.h>
#include <pmix_server.h>

/* Registers the job, and the host's ranks as its clients. `processors` is as for pmix_serve. */
pmix_status_t pmix_register_job(const pmix_nspace_t name, const launch *job, int host,
                                hwloc_cpuset_t *processors);

#endif
