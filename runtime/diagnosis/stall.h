/* A call that has stood still for a second looks at what the ranks it waits for have called. */
#ifndef RUNTIME_DIAGNOSIS_STALL_H
#define RUNTIME_DIAGNOSIS_STALL_H

#include "runtime/progress/active_call.h"

/* COLL_OK while the call may yet finish. */
coll_status stall_examine(active_call *call);

/* By that rank's call log. Its answer may come only with a later call. */
bool member_has_failed(const coll_team *team, int job_rank);
/* Whether a member is known to have broken or freed the team, or to have finalized. */
bool member_has_left(const coll_team *team, int job_rank);
/* Fails if a member has died, or if the team that owns this one is broken. */
coll_status team_check_from_outside(const coll_team *team);

#endif
