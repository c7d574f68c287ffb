/* The memory of a few requests that have ended. Beyond seven blocks of a size, glibc's malloc and
 * free take as long as a short call's steps. Any thread may call. */
#ifndef RUNTIME_PROGRESS_SPARE_REQUESTS_H
#define RUNTIME_PROGRESS_SPARE_REQUESTS_H

#include "support/status.h"

/* Room for a request alone, or NULL. */
coll_request *spare_request_take(void);
/* Keeps or frees one that came from malloc. */
void spare_request_put(coll_request *request);
/* At the job's end. */
void spare_requests_free(void);

#endif
