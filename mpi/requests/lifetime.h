/* Makes, starts, completes and frees the requests that libcoll serves. */
#ifndef MPI_REQUESTS_LIFETIME_H
#define MPI_REQUESTS_LIFETIME_H

#include "mpi/requests/served_request.h"
#include "runtime/teams/submit.h"

/* `prepare` is called once, before the first request is made. */
void served_requests_start(void (*prepare)(void));
/* Calls it now, unless that has been done. */
void served_requests_prepare(void);

/* Starts a nonblocking operation or prepares a persistent one. This and the next return what the
 * MPI function should, having raised any error. */
int served_request_issue(communicator *on, const operation *wanted, bool persistent,
                         MPI_Request *handle);
int served_request_start(served_request *own);
/* Whether an active request is settled now. Without `wait` it moves nothing on. */
bool served_request_settle(served_request *own, bool wait);
/* Raises and returns a settled request's error. With the user's handle, it also frees the
 * request, or makes a persistent one inactive, as a wait does. */
int served_request_conclude(served_request *own, MPI_Request *handle);
/* An active one is freed only once it has finished. */
void served_request_free(served_request *own);
/* Finishes the requests that the program has left, without unpacking their results. */
void served_requests_stop(void);

#endif
