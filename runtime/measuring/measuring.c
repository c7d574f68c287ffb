#include "runtime/measuring/measuring.h"

#include "runtime/measuring/reviews.h"
#include "runtime/measuring/rounds.h"
#include "runtime/planning/plan_making.h"
#include "runtime/progress/side_sums.h"
#include "runtime/state/team_failure.h"

#include <stdlib.h>

/* A team's first calls are not measured, which spares a team that a library makes for a few
 * calls. */
enum { FIRST_UNMEASURED_CALLS = 8 };
/* Calls whose choice a rule or setting fixes are looked at again after so many, since a rule may
 * cover only some lengths of a kind. */
enum { REST_OF_FIXED_CALLS = 1 << 14 };

void measuring_prepare_team(coll_team *team)
{
    team->measuring.unmeasured_calls = FIRST_UNMEASURED_CALLS;
}

void measuring_forget_team(coll_team *team)
{
    for (int bucket = 0; team->measuring.kinds && bucket < 1 << KIND_BUCKET_BITS; bucket++) {
        for (measured_calls *calls; (calls = team->measuring.kinds[bucket]); free(calls)) {
            team->measuring.kinds[bucket] = calls->next;
            round_free(calls);
            search_end(&calls->search);
        }
    }
    free(team->measuring.kinds);
    team_forget_calls(team);
}

static bool team_measures(const coll_team *team)
{
    return team->job->settings->measure && team->size > 1 && !team->lets_ranks_skip &&
           !team->failure;
}

static bool is_open_to_measuring(coll_team *team, const operation *wanted, form how)
{
    if (!call_holds_ranks_together(wanted->collective, how) &&
        !side_sums_are_possible(team->transport.shim))
        return false;
    return usual_decision(team, wanted).source.ground >=
           (team->job->policy->tunes ? GROUND_RULE : GROUND_COST);
}

/* Returns NULL for a call that is not measured, and after breaking the team for lack of memory. */
static measured_calls *record_for(coll_team *team, const operation *wanted, form how)
{
    if (!team_measures(team))
        team->measuring.unmeasured_calls = UINT32_MAX;
    kind_of_call kind = kind_of(team, wanted, how);
    /* A tool that has a team prefer a choice is timing that choice itself. */
    bool is_preferred = team->preferred && choice_is_made(&team->preferred[wanted->collective]);
    if (!team_measures(team) || kind == UNMEASURED || is_preferred)
        return NULL;
    measured_calls *calls = measured_calls_find(team, kind);
    if (calls)
        return calls;
    if (!(calls = measured_calls_add(team, kind))) {
        team_break(team, fail_for_memory());
        return NULL;
    }
    workload work = workload_for(team, wanted);
    search_begin(&calls->search, &work);
    calls->rest = calls->search.next.rest;
    return calls;
}

typedef enum call_role { UNTIMED, TIMED, ENDS_ROUND } call_role;

static call_role begin_call(coll_team *team, measured_calls *calls, const operation *wanted,
                            form how, choice_code *chosen)
{
    if (calls->round && calls->round->sum)
        review_go_on(team, calls, wanted, how);
    *chosen = calls->search.best;
    if (calls->round && calls->round->sum)
        return UNTIMED;
    if (!calls->rest && !calls->round && !calls->search.contest &&
        !is_open_to_measuring(team, wanted, how))
        calls->rest = REST_OF_FIXED_CALLS;
    if (calls->rest) {
        calls->rest--;
        return UNTIMED;
    }
    if (!calls->round && !(calls->round = calloc(1, sizeof *calls->round))) {
        team_break(team, fail_for_memory());
        return UNTIMED;
    }
    if (round_begin_call(calls->round, &calls->search.next, wanted->root, chosen)) {
        team->measuring.is_in_trial = calls->round->is_trial;
        return TIMED;
    }
    if (call_holds_ranks_together(wanted->collective, how))
        return ENDS_ROUND;
    review_begin(team, calls, wanted, how);
    return UNTIMED;
}

choice_code measuring_choose(coll_team *team, const operation *wanted, form how)
{
    choice_code chosen = USUAL_CHOICE;
    measured_calls *calls = record_for(team, wanted, how);
    if (calls)
        begin_call(team, calls, wanted, how, &chosen);
    return chosen;
}

coll_status measuring_run(coll_team *team, const operation *wanted)
{
    choice_code chosen = USUAL_CHOICE;
    measured_calls *calls = record_for(team, wanted, BLOCKING);
    call_role role = calls ? begin_call(team, calls, wanted, BLOCKING, &chosen) : UNTIMED;
    coll_status status = call_run(team, wanted, chosen, NULL);
    if (role == TIMED && status == COLL_OK)
        round_end_call(calls->round);
    if (role == ENDS_ROUND && (status == COLL_OK || status == STATUS_FOR_HOST))
        review_at_once(team, calls, wanted, BLOCKING);
    /* A broken team cannot hand the call to the host, since the other ranks may not do the same. */
    return status == STATUS_FOR_HOST && team->failure ? team_failure(team) : status;
}
