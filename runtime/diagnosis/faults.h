/* Turns a fault of the executor into a status and an error message, and reports a team's failure.
 * runtime/progress/ and runtime/state/ call this through the team's hooks, on whichever thread ran
 * the call. Nothing here waits for another rank. */
#ifndef RUNTIME_DIAGNOSIS_FAULTS_H
#define RUNTIME_DIAGNOSIS_FAULTS_H

#include "runtime/state/team_state.h"

/* Returns the status for the execution's fault, and sets this thread's error message. */
coll_status fault_explain(const coll_team *team, const execution *failed);
/* Prints this thread's error message if the team has a timeout, or for a mismatch under COLL_CHECK.
 * With a timeout, the watchdog also passes it to the other members. */
void failure_announce(const coll_team *team, coll_status status);

#endif
