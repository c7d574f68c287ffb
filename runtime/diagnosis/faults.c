#include "runtime/diagnosis/faults.h"

#include "runtime/diagnosis/deaths.h"
#include "runtime/diagnosis/mismatch.h"
#include "runtime/diagnosis/watchdog.h"
#include "runtime/state/team_failure.h"
#include "support/text/last_words.h"

static coll_status follow_peer(const coll_team *team, call_mark call, int rank)
{
    const locality *place = team_locality(team, rank);
    coll_status found = mismatch_look_for(team, call, rank, false);
    return found ? found
                 : fail(COLL_ERROR_PEER, "a call on %s has failed on rank %d (%s, pid %d)",
                        team->name, rank, place->hostname, place->pid);
}

coll_status fault_explain(const coll_team *team, const execution *failed)
{
    if (deaths_check(team) != COLL_OK)
        return COLL_ERROR_PEER;
    int rank = failed->fault.rank;
    const locality *place = team_locality(team, rank);
    switch (failed->fault.kind) {
    case FAULT_OTHER_CALL:
        return mismatch_explain(team, failed->mark, rank);
    case FAULT_OTHER_LENGTH:
        return mismatch_of_counts(team, failed->mark, rank);
    case FAULT_PEER_FAILED:
        return follow_peer(team, failed->mark, rank);
    case FAULT_UNREACHABLE:
        return team_locate_failure(
            team,
            fail(COLL_ERROR_PEER,
                 "rank %d of the job (%s, pid %d) cannot be reached. If it is alive, name the "
                 "interface that leads there in UCX_NET_DEVICES",
                 team->transport.layout->job_ranks[rank], place->hostname, place->pid));
    case FAULT_COPY_REFUSED:
        return team_locate_failure(
            team, fail(COLL_ERROR_PEER, "copying with rank %d (%s, pid %d): %s", rank,
                       place->hostname, place->pid, strerror(failed->fault.error)));
    default:
        return team_locate_failure(team, fail_for_memory());
    }
}

/* A death is not announced: every rank hears of it by itself, and leaves it to the program to
 * report. */
void failure_announce(const coll_team *team, coll_status status)
{
    if (deaths_find(team->transport.layout->job_ranks, team->size) != NOBODY)
        return;
    if (team->timeout > 0 || (team->job->settings->check && status == COLL_ERROR_MISMATCH))
        say_last_words("%s", coll_error_message());
    if (team->timeout > 0)
        watchdog_announce_failure(team);
}
