/* Makes, starts, completes and frees the requests that libcoll serves (served_request.h), for the
 * entry points and completion.c. A lock guards the lists of spare requests, so threads may work on
 * different requests at once. The functions call the host, so the helper thread must not use
 * them. */
#ifndef MPI_REQUESTS_LIFETIME_H
#define MPI_REQUESTS_LIFETIME_H

#include "mpi/requests/served_request.h"
#include "runtime/teams/submit.h"

/* `prepare` is called once, before the first request is made. */
void served_requests_start(void (*prepare)(void));
/* Calls the `prepare` function of served_requests_start now, unless it has been called already. */
void served_requests_prepare(void);

/* served_request_issue starts a nonblocking operation or prepares a persistent one, and may return
 * FOR_HOST. served_request_start is MPI_Start. Both return what the MPI function should, having
 * raised any error. */
int served_request_issue(communicator *on, const operation *wanted, bool persistent,
                         MPI_Request *handle);
int served_request_start(served_request *own);
/* Returns whether the request has finished, and if so settles it: the results are then in the
 * user's buffers. With `wait` it blocks until then; without, it makes no progress. */
bool served_request_settle(served_request *own, bool wait);
/* Raises and returns a settled request's error. With the user's handle, it also frees the
 * request, or makes a persistent one inactive, as a wait does. */
int served_request_conclude(served_request *own, MPI_Request *handle);
/* Frees a request. One that is still running is put aside as an "orphan", and freed once it has
 * finished. */
void served_request_free(served_request *own);
/* At the end of the job, finishes and frees the requests that the program has left. Results are not
 * copied back to device buffers. */
void served_requests_stop(void);

#endif
