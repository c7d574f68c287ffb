/* Starts a job, for job.c. The ranks find their nodes, exchange their localities and compare their
 * settings. Then they set up the pool, the shim and the world team, and the watchdog if the job
 * needs one. The call is collective. */
#ifndef RUNTIME_JOB_JOB_START_H
#define RUNTIME_JOB_JOB_START_H

#include "runtime/job/state.h"

/* The job's bootstrap and host must be set. After a failure, the caller must dismantle the job. */
coll_status job_set_up(job *self);

#endif
