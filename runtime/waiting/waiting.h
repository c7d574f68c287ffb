/* Waiting for calls to end. All requests, and the MPI library, keep moving meanwhile. */
#ifndef RUNTIME_WAITING_WAITING_H
#define RUNTIME_WAITING_WAITING_H

#include "runtime/progress/engine.h"
#include "runtime/progress/messages.h"
#include "runtime/waiting/helper.h"

/* Shorter calls start at once even where the helper has a core: handing over would take longer. */
#define WORTH_HANDING_OVER (16 * KIB)

/* For a blocking call on a team with nothing queued, once execution_advance has not finished it. */
void wait_for_call(active_call *call);
void wait_for_request(coll_request *request);
void wait_for_message(message *one);
/* For a count that falls as requests end. */
void wait_for_zero(const atomic_int *count);
/* Until the team, or else the process, has no unfinished request. */
void wait_for_team(coll_team *team);
void wait_for_all_requests(void);

/* The threads that wait for one of several requests, or for all. One that leaves lowers `now`. */
extern blocked_threads waiters_for_any_team;
void blocked_threads_add(blocked_threads *waiters);

/* Whether a request is long enough to leave to a helper thread that has its own core. */
static inline bool request_suits_helper(const coll_request *request)
{
    return request->operation.bytes >= WORTH_HANDING_OVER && helper_has_core();
}

#endif
