#include "runtime/teams/submit.h"

#include "runtime/diagnosis/check.h"
#include "runtime/diagnosis/lateness.h"
#include "runtime/progress/calls.h"
#include "runtime/teams/reservations.h"
#include "runtime/teams/team.h"

#include <string.h>

static coll_status check_if_asked(coll_team *team, const operation *wanted)
{
    return team->job->settings->check ? check_call(team, wanted) : COLL_OK;
}

static NEVER_INLINE coll_status run_diagnosed(coll_team *team, const operation *wanted)
{
    call_timing timing = {0};
    lateness_before(team);
    coll_status status = check_if_asked(team, wanted);
    if (status == COLL_OK)
        status = call_run_timed(team, wanted, &timing);
    if (timing.row)
        lateness_after(team, wanted, timing.row, timing.seconds);
    return status;
}

coll_status operation_run(coll_team *team, const operation *wanted)
{
    return team->is_diagnosed ? run_diagnosed(team, wanted) : call_run(team, wanted);
}

coll_status operation_start(coll_team *team, const operation *wanted, coll_request **request)
{
    coll_status status = check_if_asked(team, wanted);
    return status == COLL_OK ? call_start(team, wanted, request) : status;
}

static coll_status leave_to_host(const coll_team *team, const operation *wanted)
{
    if (team->job->settings->report)
        report_count(report_row_for(collective_names[wanted->collective],
                                    collective_is_irregular(wanted->collective) ? 0 : wanted->bytes,
                                    "host", "libcoll has no room for another persistent request"),
                     0, team->rank == 0);
    return STATUS_FOR_HOST;
}

/* Ranks may start persistent requests in different orders, so each gets a team of its own. */
coll_status operation_prepare(coll_team *team, const operation *wanted, coll_request **request)
{
    coll_team *own;
    coll_status status = check_if_asked(team, wanted);
    call_log_only(team, wanted);
    if (status != COLL_OK)
        return status;
    if (team->job->policy->has_host && reservations_have_run_out(team))
        return leave_to_host(team, wanted);
    if ((status = coll_team_dup(team, &own)) != COLL_OK)
        return status;
    char name[2 * sizeof own->name];
    memcpy(stpcpy(name, "a persistent request of "), team->name, sizeof team->name);
    team_set_name(own, name);
    status = call_prepare(own, wanted, request);
    team_release(own);
    return status;
}
