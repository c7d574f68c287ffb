/* Starts one rank for ranks.c: forks, sets up the child's streams, binding and environment, and
 * executes the program. The child gets a process group of its own, and is killed if the proxy
 * dies. */
#ifndef TOOLS_COLLRUN_RANKS_RANK_START_H
#define TOOLS_COLLRUN_RANKS_RANK_START_H

#include "tools/collrun/ranks/rank.h"

#include <hwloc.h>

/* Returns false, after reporting the failure, if the process cannot be made. `processors` may be
 * NULL. For rank 0, *input gets the pipe to its stdin. */
bool rank_start(rank *child, int local_rank, int local_ranks, hwloc_const_cpuset_t processors,
                int *input);
/* Reports the line that a child writes to its PMI socket if it cannot execute the program. */
void rank_report_unstarted(const rank *child, const char *news);

#endif
