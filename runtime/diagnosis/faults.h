/* Putting into words what has gone wrong in a call, and telling whom it concerns. */
#ifndef RUNTIME_DIAGNOSIS_FAULTS_H
#define RUNTIME_DIAGNOSIS_FAULTS_H

#include "runtime/state/team_state.h"

coll_status fault_explain(const coll_team *team, const execution *failed);
/* Says this thread's message where a setting promises that, and has the watchdog pass it on. */
void failure_announce(const coll_team *team, coll_status status);

#endif
