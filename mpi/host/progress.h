/* Progress in both directions: the MPI library's while a rank waits in libcoll, and libcoll's while
 * a rank waits in the MPI library. */
#ifndef MPI_HOST_PROGRESS_H
#define MPI_HOST_PROGRESS_H

#include "mpi/host/library.h"
#include "runtime/progress/requests.h"
#include "support/settings/settings.h"

/* Returns how the MPI library was told to wait. */
wait_mode host_progress_start(void);
void host_progress_stop(void);
/* Gives the MPI library one turn. Returns whether that has yielded the core if it found nothing. */
bool host_progress(bool may_yield);

/* A request of the MPI library's that is not complete until it is ended. */
MPI_Request host_request_start_endless(void);
void host_request_end(MPI_Request *endless);

/* Asks the MPI library to call libcoll's progress while a thread waits in it, if it can. */
void host_progress_ask_for_callbacks(void);

/* Whether only the helper thread would move libcoll's requests on during a call to the MPI library.
 * Open MPI calls libcoll back instead. */
static inline bool host_would_stall_requests(void)
{
    return requests_are_active() && !host_mpi.calls_back;
}

static inline void before_test_by_host(void)
{
    if (host_would_stall_requests())
        requests_try_progress();
}

#endif
