/* Requests as the program sees them. */
#include "runtime/request.h"

#include "runtime/engine.h"

#include <stdlib.h>

void request_destroy(coll_request *request)
{
    if (request->persistent)
        call_log_end(&request->team->history, request->team->user_calls);
    cached_plan_release(request->entry);
    team_release(request->team);
    free(request);
}

static void destroy(coll_request **request)
{
    request_destroy(*request);
    *request = NULL;
}

/* Of a request that is done. */
static coll_status conclude(coll_request **request)
{
    coll_request *ended = *request;
    coll_status status = ended->active && ended->run.status ? team_failure(ended->team) : COLL_OK;
    ended->active = false;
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
    coll_team *team = request->team;
    request->label = label_of(label_collective(request->label), ++team->user_calls);
    engine_start(request, call_log_add(&team->history, request->signature, 0, team->user_calls));
    return COLL_OK;
}

coll_status coll_wait(coll_request **request)
{
    if (!request)
        return fail(COLL_ERROR_ARGUMENT, "coll_wait needs the address of a request");
    if (!*request)
        return COLL_OK;
    engine_finish(*request);
    return conclude(request);
}

coll_status coll_test(coll_request **request, int *done)
{
    if (!request || !done)
        return fail(COLL_ERROR_ARGUMENT,
                    "coll_test needs the addresses of a request and of a flag");
    if (*request && !request_is_done(*request))
        requests_progress();
    *done = !*request || request_is_done(*request);
    return *request && *done ? conclude(request) : COLL_OK;
}

coll_status coll_request_free(coll_request **request)
{
    if (!request)
        return fail(COLL_ERROR_ARGUMENT, "coll_request_free needs the address of a request");
    if (*request && (*request)->active)
        return fail(COLL_ERROR_STATE, "the request is active; wait for it before you free it");
    if (*request)
        destroy(request);
    return COLL_OK;
}
