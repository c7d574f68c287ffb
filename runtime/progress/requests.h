/* Requests, for callers that wait for several things at once. The rest is in <coll/coll.h>. */
#ifndef RUNTIME_PROGRESS_REQUESTS_H
#define RUNTIME_PROGRESS_REQUESTS_H

#include "support/basics.h"
#include "support/status.h"

#include <stdatomic.h>

extern atomic_int unfinished_requests;

static inline bool requests_are_active(void)
{
    return atomic_load_explicit(&unfinished_requests, memory_order_relaxed) > 0;
}

/* Whether it is not active, or coll_wait would return at once. Moves nothing on. */
bool request_is_done(const coll_request *request);
/* Moves the active requests on, without waiting. Returns whether anything moved. */
bool requests_progress(void);
/* The same, unless a thread is at it already, which may be this one. */
bool requests_try_progress(void);
/* Sends the messages that are held for requests. Returns whether there were any. */
bool requests_flush(void);

#endif
