/* Finds out whether a call that makes no progress can still finish. Once it has stood still for a
 * second, this reads the call logs of the ranks that it waits for. runtime/progress/ calls it
 * through the team's hooks, on the thread that runs the call. Nothing here waits for another
 * rank. */
#ifndef RUNTIME_DIAGNOSIS_STALL_H
#define RUNTIME_DIAGNOSIS_STALL_H

#include "runtime/progress/active_call.h"

/* Returns COLL_OK while the call may yet finish. */
coll_status stall_examine(active_call *call);

/* Whether a member is known to have died, or to have broken the team. If its log is on another
 * node, the answer comes only with a later call. */
bool member_has_failed(const coll_team *team, int job_rank);
/* Whether a member is known to have broken or freed the team, or to have finalized. */
bool member_has_left(const coll_team *team, int job_rank);
/* Fails if a member has died, or if the team that owns this one is broken. */
coll_status team_check_from_outside(const coll_team *team);

#endif
