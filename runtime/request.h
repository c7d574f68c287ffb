/* Requests, for callers that wait for several things at once. The rest is in <coll/coll.h>. */
#ifndef RUNTIME_REQUEST_H
#define RUNTIME_REQUEST_H

#include "support/basics.h"
#include "support/status.h"

/* Whether it is not active, or coll_wait would return at once. Moves nothing on. */
bool request_is_done(const coll_request *request);
/* Moves all active requests on, without waiting. Returns whether anything moved. */
bool requests_progress(void);
/* The same, unless a thread is at it already, which may be this one. */
bool requests_try_progress(void);
/* Whether any request is unfinished. One load. */
bool requests_are_active(void);

#endif
