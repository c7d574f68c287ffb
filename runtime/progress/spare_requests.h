/* A free list of requests. glibc caches only seven blocks of a size for each thread, and beyond
 * that malloc and free take as long as a short call's steps. runtime/calls/ takes from the list,
 * and the engine returns requests to it. Any thread may call. */
#ifndef RUNTIME_PROGRESS_SPARE_REQUESTS_H
#define RUNTIME_PROGRESS_SPARE_REQUESTS_H

#include "support/status.h"

/* Returns memory for a request without arrays, or NULL if none is spare. */
coll_request *spare_request_take(void);
/* Keeps or frees a request's memory, which must have come from malloc. */
void spare_request_put(coll_request *request);
/* Frees the list, at the job's end. */
void spare_requests_free(void);

#endif
