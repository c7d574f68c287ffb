/* The C API's functions that set a team's timeout, abort the team, and ask for its status. */
#include "runtime/diagnosis/stall.h"
#include "runtime/diagnosis/watchdog.h"
#include "runtime/state/team_failure.h"

coll_status coll_team_set_timeout(coll_team *team, double seconds)
{
    if (!team || !(seconds >= 0))
        return fail(COLL_ERROR_ARGUMENT,
                    "coll_team_set_timeout needs a team, and 0 or more seconds");
    team->timeout = seconds;
    return COLL_OK;
}

coll_status coll_team_abort(coll_team *team)
{
    if (!team)
        return fail(COLL_ERROR_ARGUMENT, "coll_team_abort needs a team");
    const locality *place = team->failure ? NULL : team_locality(team, team->rank);
    if (!place)
        return COLL_OK;
    explain_failure("rank %d (%s, pid %d) has aborted %s", team->rank, place->hostname, place->pid,
                    team->name);
    if (team_end(team, COLL_ERROR_STATE, coll_error_message())) {
        call_log_fail(&team->history, team->history.calls + 1, COLL_ERROR_STATE);
        watchdog_announce_failure(team);
    }
    return COLL_OK;
}

coll_status coll_team_status(coll_team *team)
{
    if (!team)
        return fail(COLL_ERROR_ARGUMENT, "coll_team_status needs a team");
    coll_status status = team->failure ? COLL_OK : team_check_from_outside(team);
    if (status != COLL_OK)
        team_end(team, status, coll_error_message());
    return team->failure ? team_failure(team) : COLL_OK;
}
