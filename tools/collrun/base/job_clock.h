/* The clock for a proxy's timeouts, used only by its event loop. It stands still while the job is
 * suspended, whether the proxy is stopped too, as by a batch system, or only passes SIGTSTP on. */
#ifndef TOOLS_COLLRUN_BASE_JOB_CLOCK_H
#define TOOLS_COLLRUN_BASE_JOB_CLOCK_H

#include "tools/collrun/base/events.h"

/* The time in seconds, which is always above 0. */
double job_clock_now(void);
void job_clock_pause(void);
void job_clock_resume(void);
/* Ends the round's sleep by `time` on this clock; 0 is ignored. The clock keeps up only while some
 * time is watched. */
void job_clock_watch(events *round, double time);

#endif
