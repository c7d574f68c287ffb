/* The entry point for the program's collectives, once their arguments are checked.
 * runtime/arguments.c and the MPI layer call it. It adds what COLL_CHECK and the profile need, and
 * passes the call on to measuring and to runtime/calls/calls.h, whose rules for order, threads and
 * lifetimes apply here too. */
#ifndef RUNTIME_TEAMS_SUBMIT_H
#define RUNTIME_TEAMS_SUBMIT_H

#include "runtime/calls/calls.h"
#include "runtime/execution/operation.h"
#include "runtime/state/team_failure.h"

/* Makes a blocking call, without looking among the team's recent calls. */
coll_status operation_run_anew(coll_team *team, const operation *wanted);

/* Makes a blocking call, by the fast path if the team has made an equal one lately. */
static ALWAYS_INLINE coll_status operation_run(coll_team *team, const operation *wanted)
{
    cached_plan *entry =
        collective_is_irregular(wanted->collective) ? NULL : call_recall(team, wanted);
    return entry ? call_run_bound(team, entry, wanted) : operation_run_anew(team, wanted);
}
/* Starts a nonblocking call. Never waits for another rank. */
coll_status operation_start(coll_team *team, const operation *wanted, coll_request **request);
/* Makes a persistent request. All ranks call it together, and it may wait for them. */
coll_status operation_prepare(coll_team *team, const operation *wanted, coll_request **request);

#endif
