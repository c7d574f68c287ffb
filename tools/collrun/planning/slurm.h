/* Reads a Slurm allocation from the environment: nodes such as "a[01-03,7],b", with tasks such as
 * "4(x3),2,1". The first two functions are sources of hosts (sources.h). Bad input ends collrun. */
#ifndef TOOLS_COLLRUN_PLANNING_SLURM_H
#define TOOLS_COLLRUN_PLANNING_SLURM_H

#include "tools/collrun/planning/hostlist.h"

void slurm_read_allocation(hostlist *list, const char *nodes, const char *where);
void slurm_refuse_heterogeneous_job(hostlist *list, const char *nodes, const char *where);
/* Call in the child that will run srun. It unsets the allocation's settings for each task, which
 * srun would otherwise apply to the one proxy on each host. */
void slurm_forget_layout_of_tasks(void);

#endif
