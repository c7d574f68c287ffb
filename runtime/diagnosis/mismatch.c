#include "runtime/diagnosis/mismatch.h"

#include "runtime/diagnosis/log_queries.h"

#include <stdio.h>

/* Finds this rank's call at `serial`. If the log has lost the running call, that is returned with
 * only its digest, and the number 0. */
static bool find_own(const coll_team *team, call_mark running, uint64_t serial, logged_call *own)
{
    if (call_log_find(own_call_log, team->history.identity, serial, own) && own->digest)
        return true;
    *own = (logged_call){.serial = serial, .digest = (uint32_t)running.digest};
    return serial == running.serial;
}

static phrase call_text(const coll_team *team, const logged_call *call)
{
    phrase text;
    if (call->number)
        snprintf(text.text, sizeof text.text, "call %u on %s", call->number, team->name);
    else
        snprintf(text.text, sizeof text.text, "a call on %s", team->name);
    return text;
}

static coll_status differs_earlier(const coll_team *team, const logged_call *own, int rank)
{
    return fail(COLL_ERROR_MISMATCH,
                "%s, or an earlier one, differs between ranks %d and %d. COLL_CHECK=1 names it",
                call_text(team, own).text, fewer(team->rank, rank), more(team->rank, rank));
}

static coll_status name_calls(const coll_team *team, const logged_call *own,
                              const logged_call *theirs, int rank)
{
    phrase mine = signature_text(&own->signature), other = signature_text(&theirs->signature);
    if (!own->number || strcmp(mine.text, other.text) == 0)
        return differs_earlier(team, own, rank);
    bool first = team->rank < rank;
    return fail(COLL_ERROR_MISMATCH, "%s differs: rank %d %s; rank %d %s",
                call_text(team, own).text, fewer(team->rank, rank), first ? mine.text : other.text,
                more(team->rank, rank), first ? other.text : mine.text);
}

static coll_status follow_failure(const coll_team *team, call_mark call, int rank,
                                  coll_status theirs)
{
    logged_call own;
    find_own(team, call, call.serial, &own);
    const locality *place = team_locality(team, rank);
    return fail(theirs, "%s cannot finish: rank %d (%s, pid %d) has %s", call_text(team, &own).text,
                rank, place->hostname, place->pid,
                theirs == COLL_ERROR_MISMATCH ? "found that the ranks' calls differ" : "failed");
}

coll_status mismatch_in(const coll_team *team, call_mark call, int rank, const log_excerpt *theirs)
{
    for (size_t i = theirs->count; i-- > 0;) {
        const logged_call *other = &theirs->calls[i];
        logged_call own;
        if (other->digest && find_own(team, call, other->serial, &own) &&
            own.digest != other->digest &&
            own.digest != (uint32_t)digest_while_asking(other->digest))
            return name_calls(team, &own, other, rank);
        if (other->failure)
            return follow_failure(team, call, rank, other->failure);
    }
    return COLL_OK;
}

coll_status mismatch_look_for(const coll_team *team, call_mark call, int rank, bool may_ask)
{
    log_excerpt theirs;
    return log_query(team->transport.layout->job_ranks[rank], team->history.identity, call.serial,
                     may_ask, &theirs)
               ? mismatch_in(team, call, rank, &theirs)
               : COLL_OK;
}

coll_status mismatch_explain(const coll_team *team, call_mark call, int rank)
{
    coll_status found = mismatch_look_for(team, call, rank, false);
    if (found == COLL_ERROR_MISMATCH)
        return found;
    logged_call own;
    find_own(team, call, call.serial, &own);
    return differs_earlier(team, &own, rank);
}

coll_status mismatch_of_counts(const coll_team *team, call_mark call, int rank)
{
    logged_call own;
    find_own(team, call, call.serial, &own);
    /* A short bcast's digest leaves its length out, but its signature has it. */
    log_excerpt theirs;
    if (!own.number || !log_query(team->transport.layout->job_ranks[rank], team->history.identity,
                                  call.serial, false, &theirs))
        theirs.count = 0;
    for (const logged_call *other = theirs.calls; other < theirs.calls + theirs.count; other++)
        if (other->serial == call.serial && other->digest &&
            strcmp(signature_text(&own.signature).text, signature_text(&other->signature).text) !=
                0)
            return name_calls(team, &own, other, rank);
    return fail(COLL_ERROR_MISMATCH,
                "%s differs: in %s, ranks %d and %d give a block between them different lengths. "
                "COLL_CHECK=1 shows both",
                call_text(team, &own).text, own.number ? signature_text(&own.signature).text : "it",
                fewer(team->rank, rank), more(team->rank, rank));
}
