/* Keeps both libraries progressing: the host while a rank waits in libcoll, and libcoll while a
 * rank waits in the host. The runtime polls the host through host_progress, and the entry points
 * for waits, tests and probes use the rest. Any thread that may call MPI may poll, between
 * host_progress_start and host_progress_stop. */
#ifndef MPI_HOST_PROGRESS_H
#define MPI_HOST_PROGRESS_H

#include "mpi/host/library.h"
#include "runtime/progress/requests.h"
#include "support/settings/settings.h"

/* Prepares for polling. Returns whether the MPI library was configured to spin, yield or sleep. */
wait_mode host_progress_start(void);
void host_progress_stop(void);
/* Polls the MPI library once, unless a poll is under way already. Returns true if the library
 * itself yields the core in a poll that finds nothing, so that the caller need not. */
bool host_progress(bool may_yield);

/* Starts a generalized request in the host, which stays incomplete until host_request_end frees
 * it. */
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
