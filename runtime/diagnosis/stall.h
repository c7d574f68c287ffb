/* A call that has stood still for a second looks at what the ranks it waits for have called. */
#ifndef RUNTIME_DIAGNOSIS_STALL_H
#define RUNTIME_DIAGNOSIS_STALL_H

#include "runtime/progress/active_call.h"

/* COLL_OK while the call may yet finish. */
coll_status stall_examine(active_call *call);

/* By that rank's call log. Its answer may come only with a later call. */
bool member_has_failed(const coll_team *team, int job_rank);

#endif
