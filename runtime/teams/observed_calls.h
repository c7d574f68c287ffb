/* Calls of the C API, as the profile sees them. */
#ifndef RUNTIME_TEAMS_OBSERVED_CALLS_H
#define RUNTIME_TEAMS_OBSERVED_CALLS_H

#include "runtime/profile/recording/observation.h"

/* Returns the observation that the call is in: the MPI layer's, or else `own`, which it begins.
 * NULL without a profile. It also sets the team's variant. */
observation *observed_call_begin(observation *own, coll_team *team, const operation *wanted,
                                 form how);
/* `request` is NULL for a blocking call. */
void observed_call_end(observation *seen, const observation *own, coll_status status,
                       coll_request *const *request);

void observed_restart(coll_request *request);
/* Waits for it or, unless `blocks`, moves it on. */
void observed_progress(coll_request *request, bool blocks);

#endif
