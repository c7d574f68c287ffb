/* Progress in both directions: the MPI library's while a rank waits in libcoll, and libcoll's while
 * a rank waits in the MPI library. */
#ifndef MPI_LAYER_HOST_PROGRESS_H
#define MPI_LAYER_HOST_PROGRESS_H

#include "runtime/request.h"
#include "support/settings.h"

/* Returns how the MPI library was told to wait. */
wait_mode host_progress_start(void);
void host_progress_stop(void);
/* Gives the MPI library one turn. Returns whether that has yielded the core if it found nothing. */
bool host_progress(bool may_yield);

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
