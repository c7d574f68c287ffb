/* The part of the progress engine (engine.h) that polling loops need: those of runtime/waiting/,
 * and the MPI layer's, which wait for libcoll's requests and the host's together. Any thread may
 * call, and nothing here waits for another rank. */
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

/* Whether a collective's request is inactive or has ended, so that coll_wait would return at once.
 * This makes no progress. */
bool request_is_done(const coll_request *request);
/* Advances the active requests. Returns whether anything moved. */
bool requests_progress(void);
/* Like requests_progress, but does nothing if any thread, including this one, is in the engine. */
bool requests_try_progress(void);
/* Sends the short messages that the shim is holding back. Returns whether there were any. */
bool requests_flush(void);

#endif
