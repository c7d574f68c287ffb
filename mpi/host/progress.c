#include "mpi/host/progress.h"

#include "mpi/host/library.h"
#include "support/text/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static struct {
    /* A request that never completes. Testing it drives the same progress as the library's own
     * waits. A probe would also search the message queues, and skips most progress in Open MPI over
     * UCX. */
    MPI_Request endless;
    /* One thread at a time may test a request, and not again from a callback of that test. */
    atomic_bool is_polled;
    bool *yields; /* Open MPI's own yield-when-idle variable if that is on, or else NULL */
    bool calls_back;
} host;

static int describe_endless(void *context, MPI_Status *status)
{
    (void)context;
    PMPI_Status_set_elements(status, MPI_BYTE, 0);
    return PMPI_Status_set_cancelled(status, false);
}

static int free_endless(void *context)
{
    (void)context;
    return MPI_SUCCESS;
}

static int cancel_endless(void *context, int complete)
{
    (void)complete;
    return free_endless(context);
}

MPI_Request host_request_start_endless(void)
{
    MPI_Request endless = MPI_REQUEST_NULL;
    PMPI_Grequest_start(describe_endless, free_endless, cancel_endless, NULL, &endless);
    return endless;
}

void host_request_end(MPI_Request *endless)
{
    PMPI_Grequest_complete(*endless);
    PMPI_Request_free(endless);
}

static bool is_set_to(const char *variable, const char *const *values, int count)
{
    const char *text = getenv(variable);
    return text && name_find(text, values, count) >= 0;
}

static wait_mode wait_mode_of_intel_mpi(void)
{
    static const char *const on[] = {"1", "on", "yes", "enable"}, *const yield[] = {"2"},
                             *const sleep[] = {"3"};
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    PMPI_Get_library_version(version, &length);
    if (!strstr(version, "Intel(R) MPI"))
        return WAIT_SPIN;
    if (is_set_to("I_MPI_THREAD_YIELD", sleep, LENGTH(sleep)))
        return WAIT_SLEEP;
    return is_set_to("I_MPI_THREAD_YIELD", yield, LENGTH(yield)) ||
                   is_set_to("I_MPI_WAIT_MODE", on, LENGTH(on))
               ? WAIT_YIELD
               : WAIT_SPIN;
}

wait_mode host_progress_start(void)
{
    host.endless = host_request_start_endless();
    /* This variable holds mpi_yield_when_idle, wherever that was set, or Open MPI's own choice. */
    bool *yields = dlsym(RTLD_DEFAULT, "opal_progress_yield_when_idle");
    host.yields = yields && *yields ? yields : NULL;
    return host.yields ? WAIT_YIELD : wait_mode_of_intel_mpi();
}

static bool try_to_begin_poll(void)
{
    if (atomic_load_explicit(&host.is_polled, memory_order_relaxed))
        return false;
    if (host_mpi.threaded)
        return !atomic_exchange_explicit(&host.is_polled, true, memory_order_acquire);
    atomic_store_explicit(&host.is_polled, true, memory_order_relaxed);
    return true;
}

bool host_progress(bool may_yield)
{
    if (!try_to_begin_poll())
        return false;
    bool holds_on = host.yields && !may_yield;
    if (holds_on)
        *host.yields = false;
    int done;
    PMPI_Test(&host.endless, &done, MPI_STATUS_IGNORE);
    if (holds_on)
        *host.yields = true;
    atomic_store_explicit(&host.is_polled, false, memory_order_release);
    return host.yields && may_yield;
}

/* Open MPI's progress callback. Open MPI counts the events that its callbacks report, and yields
 * only if there are none. The callback does nothing during libcoll's own poll, since that thread
 * advances the requests itself and must see when one has ended. */
static int progress_requests(void)
{
    return requests_are_active() && !atomic_load_explicit(&host.is_polled, memory_order_relaxed) &&
           requests_try_progress();
}

static bool tell_open_mpi(const char *what)
{
    int (*change)(int (*)(void)) = (int (*)(int (*)(void)))dlsym(RTLD_DEFAULT, what);
    return change && change(progress_requests) == 0;
}

void host_progress_ask_for_callbacks(void)
{
    host.calls_back = host_mpi.calls_back && tell_open_mpi("opal_progress_register");
}

void host_progress_stop(void)
{
    if (host.calls_back)
        tell_open_mpi("opal_progress_unregister");
    host_request_end(&host.endless);
}
