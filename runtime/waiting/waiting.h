/* Blocks the calling thread until a call, a request or a message has ended. The C API,
 * runtime/calls/ and runtime/teams/ wait here. Meanwhile all requests and the host MPI keep making
 * progress (backoff.h). Several threads may wait at once. A wait also ends if its team breaks, so
 * the caller must check the status. */
#ifndef RUNTIME_WAITING_WAITING_H
#define RUNTIME_WAITING_WAITING_H

#include "runtime/progress/engine.h"
#include "runtime/progress/messages.h"
#include "runtime/waiting/helper.h"

/* Calls shorter than this start on the calling thread even if the helper has its own core, since
 * handing them over would take longer. */
#define WORTH_HANDING_OVER (16 * KIB)

/* Waits for a blocking call that the executor has started but not finished. The team must have
 * nothing queued. */
void wait_for_call(active_call *call);
void wait_for_request(coll_request *request);
void wait_for_message(message *one);
/* Waits until `count` is 0. The end of some request must be what lowers it. */
void wait_for_zero(const atomic_int *count);
/* Wait until the team, or the whole process, has no unfinished request. */
void wait_for_team(coll_team *team);
void wait_for_all_requests(void);

/* The threads whose wait is not for one team's call: they wait for one of several requests, or for
 * all. A thread that stops waiting must decrement `now`. */
extern blocked_threads waiters_for_any_team;
void blocked_threads_add(blocked_threads *waiters);

/* Whether a request is long enough to leave to a helper thread that has its own core. */
static inline bool request_suits_helper(const coll_request *request)
{
    return request->operation.bytes >= WORTH_HANDING_OVER && helper_has_core();
}

#endif
