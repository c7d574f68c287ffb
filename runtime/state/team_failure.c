#include "runtime/state/team_failure.h"

#include "runtime/state/team_state.h"

bool team_end(coll_team *team, coll_status status, const char *message)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    bool first = !team->failure;
    if (first) {
        team->failure_message = strdup(message);
        team->failure = status;
        if (status == COLL_ERROR_MEMORY)
            team->job->lacked_memory = true;
        team->job->has_broken_team = true;
    }
    pthread_mutex_unlock(&lock);
    return first;
}

coll_status team_locate_failure(const coll_team *team, coll_status status)
{
    const locality *place = team_locality(team, team->rank);
    return fail(status, "a call on %s failed on rank %d (%s, pid %d): %s", team->name, team->rank,
                place->hostname, place->pid, coll_error_message());
}

coll_status team_break_from(coll_team *team, coll_status status, uint64_t serial)
{
    bool first = team_end(team, status, coll_error_message());
    /* With a timeout, the watchdog tells the other ranks, and also gives them the reason. */
    if (team->timeout == 0)
        call_log_fail(&team->history, serial, team->failure);
    if (first)
        team->job->hooks->announce_failure(team, status);
    return team_failure(team);
}

coll_status team_break(coll_team *team, coll_status status)
{
    return team_break_from(team, team_locate_failure(team, status), team->history.calls);
}

coll_status team_failure(const coll_team *team)
{
    coll_status status = team->failure;
    return fail(status, "%s",
                team->failure_message ? team->failure_message
                                      : "an earlier call on the team failed");
}
