/* COLL_CHECK: the ranks compare each call's signature and block lengths before they run it.
 * runtime/teams/submit.c calls this before each of the program's calls. The comparison is
 * collective: an alltoall and an allreduce of libcoll's own. */
#ifndef RUNTIME_DIAGNOSIS_CHECK_H
#define RUNTIME_DIAGNOSIS_CHECK_H

#include "runtime/state/team_state.h"

/* Queues the comparison on the team, without waiting for it. If the calls differ, it breaks the
 * team on all ranks before any later call in the queue runs. */
coll_status check_call(coll_team *team, const operation *wanted);

#endif
