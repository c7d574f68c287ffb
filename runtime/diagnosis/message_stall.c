#include "runtime/diagnosis/message_stall.h"

#include "runtime/diagnosis/log_queries.h"
#include "runtime/diagnosis/stall.h"
#include "support/time/running_clock.h"

#include <math.h>
#include <stdio.h>

static phrase description_of(const message *waiting)
{
    const coll_team *team = waiting->team;
    char peer[112] = "any rank", tag[24] = "any tag";
    if (waiting->peer != COLL_ANY_SOURCE) {
        int rank = layout_rank_of(team->transport.layout, waiting->peer);
        snprintf(peer, sizeof peer, "rank %d (%.64s, pid %d)", rank,
                 team_locality(team, rank)->hostname, team_locality(team, rank)->pid);
    }
    if (waiting->header.tag != COLL_ANY_TAG)
        snprintf(tag, sizeof tag, "tag %d", waiting->header.tag);
    phrase text;
    snprintf(text.text, sizeof text.text, "%s %s with %s",
             waiting->is_send ? "send to" : "receive from", peer, tag);
    return text;
}

/* Another thread of this rank could still send to a receive from any source, but a program whose
 * other ranks have all left is taken to have gone wrong. */
static bool peers_have_left(message *waiting)
{
    const coll_team *team = waiting->team;
    const int *job_ranks = team->transport.layout->job_ranks;
    if (waiting->peer != COLL_ANY_SOURCE)
        return waiting->peer != job_ranks[team->rank] && member_has_left(team, waiting->peer);
    int *next = &waiting->members_left;
    while (*next < team->size && (*next == team->rank || member_has_left(team, job_ranks[*next])))
        ++*next;
    return team->size > 1 && *next == team->size;
}

coll_status message_examine(message *waiting, double now)
{
    const coll_team *team = waiting->team;
    /* As in support/time/running_clock.h, a long gap means that the process was stopped, so only a
     * part of it counts. */
    double gap =
        waiting->examined_at > 0 ? fmin(now - waiting->examined_at, 4 * RUNNING_CLOCK_TICK) : 0;
    bool is_new_second = (long)(waiting->age + gap) > (long)waiting->age;
    waiting->examined_at = now;
    waiting->age += gap;
    waiting->seconds_awaited += waiting->is_awaited ? gap : 0;
    coll_status status = gap > 0 ? team_check_from_outside(team) : COLL_OK;
    if (status != COLL_OK)
        return status;
    if (team->timeout > 0 && waiting->seconds_awaited > team->timeout)
        return fail(COLL_ERROR_TIMEOUT, "on %s, rank %d has waited %g s to %s", team->name,
                    team->rank, team->timeout, description_of(waiting).text);
    if (!is_new_second)
        return COLL_OK;
    /* What the peer sent before it left has had a second to arrive. */
    if (waiting->has_seen_all_leave && (waiting->is_send || !waiting->is_under_way))
        return fail(COLL_ERROR_MISMATCH,
                    "on %s, rank %d waits to %s, but the other end has failed, freed the team or "
                    "finalized",
                    team->name, team->rank, description_of(waiting).text);
    log_queries_serve();
    waiting->has_seen_all_leave = peers_have_left(waiting);
    return COLL_OK;
}
