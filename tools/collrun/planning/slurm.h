/* A Slurm allocation: nodes such as "a[01-03,7],b", with tasks such as "4(x3),2,1". */
#ifndef TOOLS_COLLRUN_PLANNING_SLURM_H
#define TOOLS_COLLRUN_PLANNING_SLURM_H

#include "tools/collrun/planning/hostlist.h"

void slurm_read_allocation(hostlist *list, const char *nodes, const char *where);
void slurm_refuse_heterogeneous_job(hostlist *list, const char *nodes, const char *where);
/* For srun's process. It would apply what the allocation asks for each rank to the one proxy. */
void slurm_forget_layout_of_tasks(void);

#endif
