/* The two steps of ending a job, which only job.c calls. job_wind_up is collective, and
 * job_dismantle is local. */
#ifndef RUNTIME_JOB_JOB_END_H
#define RUNTIME_JOB_JOB_END_H

#include "runtime/job/state.h"

/* Finishes all calls, writes the report and waits for the others, as far as failures allow. */
coll_status job_wind_up(job *self);
/* Frees all that the job holds, however far its start came. */
void job_dismantle(job *self);

#endif
