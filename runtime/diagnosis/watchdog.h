/* The watchdog is a thread in each rank of a native job, and of any job with COLL_TIMEOUT. It looks
 * for dead ranks (deaths.h), and enforces the teams' timeouts: when a call has stopped moving, it
 * asks the team's other members where they are, prints the cause once for the job, and ends the
 * call on all of them. It also answers for this rank, whatever the program is doing. runtime/job/
 * starts and stops it. */
#ifndef RUNTIME_DIAGNOSIS_WATCHDOG_H
#define RUNTIME_DIAGNOSIS_WATCHDOG_H

#include "runtime/state/team_state.h"

/* Call it once the control channel is open. Returns false if the thread cannot start. */
bool watchdog_start(void);
/* Breaks the team on its other members too, for the reason in this thread's error message. Does
 * nothing without a watchdog. */
void watchdog_announce_failure(const coll_team *team);
void watchdog_stop(void);

#endif
