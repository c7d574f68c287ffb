/* Starting a job: ranks trade their localities and settings, then set up the pool and the shim. */
#ifndef RUNTIME_JOB_JOB_START_H
#define RUNTIME_JOB_JOB_START_H

#include "runtime/job/state.h"

/* Given its bootstrap and host. After a failure, the job must be dismantled. */
coll_status job_set_up(job *self);

#endif
