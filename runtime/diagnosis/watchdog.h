/* COLL_TIMEOUT: a thread that notices a call that has stopped moving, asks the team's other members
 * where they are, says so once for the job, and ends the call on all of them. It also gives the
 * answers for this rank, whatever the program is doing. */
#ifndef RUNTIME_DIAGNOSIS_WATCHDOG_H
#define RUNTIME_DIAGNOSIS_WATCHDOG_H

#include "runtime/state/team_state.h"

/* Once the control channel is open. Returns false if the thread cannot start. */
bool watchdog_start(double timeout);
/* Says why this rank has broken the team, and ends the team on its other members too. Does nothing
 * without a watchdog. */
void watchdog_announce_failure(const coll_team *team);
/* It no longer asks or answers. */
void watchdog_stop(void);

#endif
