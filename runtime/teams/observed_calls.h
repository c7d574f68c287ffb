/* Records the C API's calls and waits in the profile (runtime/profile/). submit.c and
 * runtime/request.c call this, on the thread that makes the call. If the MPI layer is already
 * observing a call, its observation is used. */
#ifndef RUNTIME_TEAMS_OBSERVED_CALLS_H
#define RUNTIME_TEAMS_OBSERVED_CALLS_H

#include "runtime/profile/recording/observation.h"

/* Returns the observation that covers the call: the MPI layer's, or else `own`, which it begins.
 * Returns NULL without a profile, or if the thread is observing a call on another team. */
observation *observed_call_begin(observation *own, coll_team *team, const operation *wanted,
                                 form how);
/* `request` is NULL for a blocking call. */
void observed_call_end(observation *seen, const observation *own, coll_status status,
                       coll_request *const *request);

void observed_restart(coll_request *request);
/* Waits for the request if `blocks`, and otherwise makes progress once. The time is added to the
 * request's row of the profile. */
void observed_progress(coll_request *request, bool blocks);

#endif
