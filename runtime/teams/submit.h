/* Making the program's calls, with what COLL_CHECK and the profile add to them. The operation's
 * arrays and reduction need to live only during these functions. */
#ifndef RUNTIME_TEAMS_SUBMIT_H
#define RUNTIME_TEAMS_SUBMIT_H

#include "runtime/calls/calls.h"
#include "runtime/execution/operation.h"
#include "runtime/state/team_failure.h"

coll_status operation_run_anew(coll_team *team, const operation *wanted);

/* The same, but sooner for a call that the team has made lately. */
static ALWAYS_INLINE coll_status operation_run(coll_team *team, const operation *wanted)
{
    cached_plan *entry =
        collective_is_irregular(wanted->collective) ? NULL : call_recall(team, wanted);
    return entry ? call_run_bound(team, entry, wanted) : operation_run_anew(team, wanted);
}
/* Never waits for another rank. */
coll_status operation_start(coll_team *team, const operation *wanted, coll_request **request);
/* Makes a persistent request. All ranks call it together, and it may wait for them. */
coll_status operation_prepare(coll_team *team, const operation *wanted, coll_request **request);

#endif
