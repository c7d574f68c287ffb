#include "runtime/teams/submit.h"

#include "runtime/calls/calls.h"
#include "runtime/diagnosis/check.h"
#include "runtime/measuring/measuring.h"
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
    coll_team_set_name(own, name);
    if (!team->job->policy->has_host)
        team_hold(own->owner = team);
    status = call_prepare(own, wanted, request);
    team->profile.served_by = own->profile.served_by;
    team_release(own);
    return status;
}

/* `request` is NULL for a blocking call. */
static coll_status issue_observed(coll_team *team, const operation *wanted, const observation *seen,
                                  coll_request **request)
{
    /* With a host MPI, the MPI layer itself gives COLL_COMPARE's rival its calls. */
    if (seen && seen->is_rivals_turn && !team->job->policy->has_host)
        return request ? call_start(team, wanted, BUILTIN_CHOICE, request)
                       : call_run(team, wanted, BUILTIN_CHOICE, NULL);
    team->measuring.is_in_trial = false;
    coll_status status =
        request ? call_start(team, wanted, measured_choice(team, wanted, NONBLOCKING), request)
                : measured_call_run(team, wanted);
    /* All trials share one row of the report. */
    if (seen && team->measuring.is_in_trial)
        team->profile.served_by =
            served_by_for(status == STATUS_FOR_HOST ? "host" : "several", "tried by measuring");
    return status;
}

static NEVER_INLINE coll_status submit_diagnosed(coll_team *team, const operation *wanted, form how,
                                                 coll_request **request)
{
    observation own, *seen = observed_call_begin(&own, team, wanted, how);
    coll_status status = team->job->settings->check ? check_call(team, wanted) : COLL_OK;
    if (status == COLL_OK && how == PERSISTENT)
        status = prepare(team, wanted, request);
    else if (status == COLL_OK)
        status = issue_observed(team, wanted, seen, request);
    else if (how == PERSISTENT)
        call_log_only(team, wanted);
    observed_call_end(seen, &own, status, request);
    return status;
}

coll_status operation_run_anew(coll_team *team, const operation *wanted)
{
    return team->is_diagnosed ? submit_diagnosed(team, wanted, BLOCKING, NULL)
                              : measured_call_run(team, wanted);
}

coll_status operation_start(coll_team *team, const operation *wanted, coll_request **request)
{
    return team->is_diagnosed
               ? submit_diagnosed(team, wanted, NONBLOCKING, request)
               : call_start(team, wanted, measured_choice(team, wanted, NONBLOCKING), request);
}

coll_status operation_prepare(coll_team *team, const operation *wanted, coll_request **request)
{
    return team->is_diagnosed ? submit_diagnosed(team, wanted, PERSISTENT, request)
                              : prepare(team, wanted, request);
}
