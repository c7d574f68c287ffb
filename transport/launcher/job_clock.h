/* The clock of a proxy's timeouts. It stands still while the job is suspended, whether the proxy is
 * stopped too, as by a batch system, or only passes SIGTSTP on. */
#ifndef TRANSPORT_LAUNCHER_JOB_CLOCK_H
#define TRANSPORT_LAUNCHER_JOB_CLOCK_H

#include "transport/launcher/events.h"

/* In seconds, above 0. */
double job_clock_now(void);
void job_clock_pause(void);
void job_clock_resume(void);
/* Ends the round by that time; 0 is never. The clock keeps up only while some time is watched. */
void job_clock_watch(events *round, double time);

#endif
