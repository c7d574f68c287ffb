/* A Slurm allocation: nodes such as "a[01-03,7],b", with tasks such as "4(x3),2,1". */
#ifndef TOOLS_COLLRUN_PLANNING_SLURM_H
#define TOOLS_COLLRUN_PLANNING_SLURM_H

#include "tools/collrun/planning/hostlist.h"

void slurm_read_allocation(hostlist *list, const char *nodes, const char *where);

#endif
