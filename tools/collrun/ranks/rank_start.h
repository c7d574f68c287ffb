/* Forks a rank, and makes it the program. */
#ifndef TOOLS_COLLRUN_RANKS_RANK_START_H
#define TOOLS_COLLRUN_RANKS_RANK_START_H

#include "tools/collrun/ranks/rank.h"

#include <hwloc.h>

/* `processors` may be NULL. Rank 0 leaves the pipe to its stdin in `input`. */
bool rank_start(rank *child, int local_rank, int local_ranks, hwloc_const_cpuset_t processors,
                int *input);
/* For the line that a child writes to its PMI link if it could not become the program. */
void rank_report_unstarted(const rank *child, const char *news);

#endif
