/* The C API's functions that start, wait for, test and free requests, of collectives and of
 * point-to-point transfers alike. */
#include "runtime/calls/calls.h"
#include "runtime/measuring/measuring.h"
#include "runtime/point_to_point.h"
#include "runtime/state/team_failure.h"
#include "runtime/teams/observed_calls.h"
#include "runtime/waiting/waiting.h"

#include <stdlib.h>

static void destroy(coll_request **request)
{
    request_destroy(*request);
    *request = NULL;
}

static NEVER_INLINE coll_status conclude_transfer(coll_request **request)
{
    coll_status status = transfer_conclude((*request)->transfer);
    team_release((*request)->team);
    free(*request);
    *request = NULL;
    return status;
}

/* Gives the status of a collective's request that is done, and frees it unless it is persistent. */
static ALWAYS_INLINE coll_status conclude(coll_request **request)
{
    coll_request *ended = *request;
    coll_status status = ended->active && ended->call.status ? team_failure(ended->team) : COLL_OK;
    if (ended->average.divide && ended->active && status == COLL_OK)
        average_finish(&ended->average);
    ended->active = false;
    if (requests_are_active())
        requests_flush();
    if (!ended->persistent)
        destroy(request);
    return status;
}

coll_status coll_start(coll_request *request)
{
    if (!request || !request->persistent)
        return fail(COLL_ERROR_ARGUMENT, "coll_start takes a request from a coll_*_init function");
    if (request->active)
        return fail(COLL_ERROR_STATE,
                    "the request is active; wait for it before you start it again");
    if (request->team->is_diagnosed)
        observed_restart(request);
    else
        call_restart(request, measured_choice(request->team, &request->operation, PERSISTENT));
    return COLL_OK;
}

coll_status coll_wait(coll_request **request)
{
    if (!request)
        return fail(COLL_ERROR_ARGUMENT, "coll_wait needs the address of a request");
    if (!*request)
        return COLL_OK;
    if ((*request)->transfer) {
        wait_for_message(&(*request)->transfer->message);
        return conclude_transfer(request);
    }
    if (atomic_load_explicit(&(*request)->done, memory_order_acquire))
        return conclude(request);
    if ((*request)->team->is_diagnosed)
        observed_progress(*request, true);
    else
        wait_for_request(*request);
    return conclude(request);
}

coll_status coll_test(coll_request **request, int *done)
{
    if (!request || !done)
        return fail(COLL_ERROR_ARGUMENT,
                    "coll_test needs the addresses of a request and of a flag");
    if (messages_are_active())
        messages_progress();
    if (*request && (*request)->transfer) {
        if (requests_are_active())
            requests_progress();
        *done = message_is_done(&(*request)->transfer->message);
        return *done ? conclude_transfer(request) : COLL_OK;
    }
    if (*request && !request_is_done(*request))
        observed_progress(*request, false);
    *done = !*request || request_is_done(*request);
    return *request && *done ? conclude(request) : COLL_OK;
}

coll_status coll_request_free(coll_request **request)
{
    if (!request)
        return fail(COLL_ERROR_ARGUMENT, "coll_request_free needs the address of a request");
    if (*request && (*request)->active)
        return fail(COLL_ERROR_STATE, "the request is active; wait for it before you free it");
    if (*request && (*request)->persistent && !(*request)->team->has_outlived_job)
        arrivals_compare((*request)->team);
    if (*request)
        destroy(request);
    return COLL_OK;
}
