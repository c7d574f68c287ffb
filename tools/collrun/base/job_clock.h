/* The clock of a proxy's timeouts. It stands still while the job is suspended, whether the proxy is
 * stopped too, as by a batch system, or only passes SIGTSTP on. */
#ifndef TOOLS_COLLRUN_BASE_JOB_CLOCK_H
#define TOOLS_COLLRUN_BASE_JOB_CLOCK_H

#include "tools/collrun/base/events.h"

/* In seconds, above 0. */
double job_clock_now(void);
void job_clock_pause(void);
void job_clock_resume(void);
/* Ends the round by that time; 0 is never. The clock keeps up only while some time is watched. */
void job_clock_watch(events *round, double time);

#endif
