/* Making the program's calls, with what COLL_CHECK and the profile add to them. The operation's
 * arrays and reduction need to live only during these functions. */
#ifndef RUNTIME_TEAMS_SUBMIT_H
#define RUNTIME_TEAMS_SUBMIT_H

#include "runtime/execution/operation.h"
#include "runtime/progress/team_failure.h"

coll_status operation_run(coll_team *team, const operation *wanted);
/* Never waits for another rank. */
coll_status operation_start(coll_team *team, const operation *wanted, coll_request **request);
/* Makes a persistent request. All ranks call it together, and it may wait for them. */
coll_status operation_prepare(coll_team *team, const operation *wanted, coll_request **request);

#endif
