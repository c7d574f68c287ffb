#include "runtime/teams/submit.h"

#include "runtime/diagnosis/check.h"
#include "runtime/progress/calls.h"
#include "runtime/teams/observed_calls.h"
#include "runtime/teams/reservations.h"
#include "runtime/teams/team.h"

#include <string.h>

/* Ranks may start persistent requests in different orders, so each gets a team of its own. */
static coll_status prepare(coll_team *team, const operation *wanted, coll_request **request)
{
    coll_team *own;
    call_log_only(team, wanted);
    if (team->job->policy->has_host && reservations_have_run_out(team)) {
        observation_refuse("no room for another persistent request; raise COLL_POOL");
        return STATUS_FOR_HOST;
    }
    coll_status status = coll_team_dup(team, &own);
    if (status != COLL_OK)
        return status;
    char name[2 * sizeof own->name];
    memcpy(stpcpy(name, "a persistent request of "), team->name, sizeof team->name);
    team_set_name(own, name);
    status = call_prepare(own, wanted, request);
    team->profile.served_by = own->profile.served_by;
    team_release(own);
    return status;
}

static NEVER_INLINE coll_status submit_diagnosed(coll_team *team, const operation *wanted, form how,
                                                 coll_request **request)
{
    observation own, *seen = observed_call_begin(&own, team, wanted, how);
    coll_status status = team->job->settings->check ? check_call(team, wanted) : COLL_OK;
    if (status == COLL_OK)
        status = how == BLOCKING      ? call_run_profiled(team, wanted)
                 : how == NONBLOCKING ? call_start(team, wanted, request)
                                      : prepare(team, wanted, request);
    else if (how == PERSISTENT)
        call_log_only(team, wanted);
    observed_call_end(seen, &own, status, request);
    return status;
}

coll_status operation_run(coll_team *team, const operation *wanted)
{
    return team->is_diagnosed ? submit_diagnosed(team, wanted, BLOCKING, NULL)
                              : call_run(team, wanted);
}

coll_status operation_start(coll_team *team, const operation *wanted, coll_request **request)
{
    return team->is_diagnosed ? submit_diagnosed(team, wanted, NONBLOCKING, request)
                              : call_start(team, wanted, request);
}

coll_status operation_prepare(coll_team *team, const operation *wanted, coll_request **request)
{
    return team->is_diagnosed ? submit_diagnosed(team, wanted, PERSISTENT, request)
                              : prepare(team, wanted, request);
}
