/* COLL_CHECK: the ranks compare a call before they run it. */
#ifndef RUNTIME_DIAGNOSIS_CHECK_H
#define RUNTIME_DIAGNOSIS_CHECK_H

#include "runtime/state/team_state.h"

/* Queues the comparison on the team. If the calls differ it breaks the team on all ranks, before
 * anything behind it in the queue runs. */
coll_status check_call(coll_team *team, const operation *wanted);

#endif
