/* A team "breaks" when one of its calls cannot finish. Its running calls and all later ones then
 * fail with the status and message of that first failure, and it can only be freed. The runtime and
 * the MPI layer call these functions, from any thread. None of them waits for another rank. */
#ifndef RUNTIME_STATE_TEAM_FAILURE_H
#define RUNTIME_STATE_TEAM_FAILURE_H

#include "support/basics.h"
#include "support/status.h"

/* Marks the team as broken on this rank, without telling the others. Returns false if it was broken
 * already. */
bool team_end(coll_team *team, coll_status status, const char *message);
/* Breaks the team because this rank cannot make a call, for the reason in this thread's error
 * message. The team cannot go on, since this rank's later calls would meet the others' earlier
 * ones. The other ranks learn of it from the call log or the watchdog. Returns the team's
 * failure. */
coll_status team_break(coll_team *team, coll_status status);
/* Like team_break, but does not add the rank's location to the message. No call from `serial` on
 * will finish. */
coll_status team_break_from(coll_team *team, coll_status status, uint64_t serial);
/* Adds the team, rank, host and pid to this thread's error message, and returns `status`. */
coll_status team_locate_failure(const coll_team *team, coll_status status);
/* Returns a broken team's status, and sets this thread's error message to the team's. */
coll_status team_failure(const coll_team *team);

#endif
