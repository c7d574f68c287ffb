/* Progress in both directions: the MPI library's while a rank waits in libcoll, and libcoll's while
 * a rank waits in the MPI library. */
#ifndef MPI_LAYER_HOST_PROGRESS_H
#define MPI_LAYER_HOST_PROGRESS_H

#include "runtime/progress/requests.h"
#include "support/settings.h"

#include <mpi.h>

/* Returns how the MPI library was told to wait. */
wait_mode host_progress_start(void);
void host_progress_stop(void);
/* Gives the MPI library one turn. Returns whether that has yielded the core if it found nothing. */
bool host_progress(bool may_yield);

/* A request of the MPI library's that is not complete until it is ended. */
MPI_Request host_request_start_endless(void);
void host_request_end(MPI_Request *endless);

/* MPICH polls a generalized request, such as one for a file, only in calls that list it. */
#ifdef OPEN_MPI
#define HOST_DRIVES_LISTED_REQUESTS false
#else
#define HOST_DRIVES_LISTED_REQUESTS true
#endif

/* From now on, libcoll's requests move on while a thread waits in the MPI library. */
void host_progress_include_requests(void);

/* Whether only the helper thread would move libcoll's requests on during a call to the MPI library.
 * Open MPI calls libcoll back instead. */
static inline bool host_would_stall_requests(void)
{
#ifdef OPEN_MPI
    return false;
#else
    return requests_are_active();
#endif
}

static inline void before_test_by_host(void)
{
    if (host_would_stall_requests())
        requests_try_progress();
}

#endif
