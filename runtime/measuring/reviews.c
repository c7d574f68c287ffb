#include "runtime/measuring/reviews.h"

#include "algorithms/build.h"
#include "runtime/calls/calls.h"
#include "runtime/measuring/budget.h"
#include "runtime/measuring/rounds.h"
#include "runtime/planning/plan_making.h"
#include "runtime/progress/side_sums.h"
#include "runtime/state/team_failure.h"
#include "runtime/waiting/backoff.h"
#include "runtime/waiting/helper.h"
#include "support/system/float_mode.h"

#include <stdlib.h>

/* A smaller gain is not worth a rule in COLL_TUNE's table. */
#define LEAST_TUNED_GAIN 1.06

void round_free(measured_calls *calls)
{
    if (calls->round)
        side_sum_free(calls->round->sum);
    free(calls->round);
    calls->round = NULL;
}

/* Whether measuring must not try the host MPI. The host's calls escape COLL_TIMEOUT, and would
 * disturb COLL_COMPARE's own alternation. Where a rank can run ahead, the host would buffer its
 * short messages without limit. MPICH 4.0 crashes in a reduce in place to any root but rank 0. */
static bool bars_host(const coll_team *team, const operation *wanted, form how)
{
    const settings *asked = team->job->settings;
    collective kind = wanted->collective;
    bool runs_ahead =
        (collective_has_root(kind) || collective_scans(kind) || collective_runs_on_graph(kind)) &&
        (collective_hides_sizes(kind) || wanted->bytes <= LONGEST_BUFFERED_BY_HOSTS);
    return how != BLOCKING || runs_ahead || kind == REDUCE || asked->timeout > 0 ||
           asked->compare || team->measuring.bars_host ||
           (wanted->reduction && (!wanted->reduction->suits_hosts || asked->reproducible));
}

/* Adds recent savings to the budget. All kinds count, since the program may be finished with one
 * before its next review. */
static void credit_savings(const coll_team *team)
{
    for (int bucket = 0; bucket < 1 << KIND_BUCKET_BITS; bucket++) {
        for (measured_calls *calls = team->measuring.kinds[bucket]; calls; calls = calls->next) {
            if (calls->credited_rest > calls->rest && calls->saving)
                budget_add((calls->credited_rest - calls->rest) * calls->saving);
            calls->credited_rest = calls->rest;
        }
    }
}

static tally *complete_tally(const coll_team *team, const measured_calls *calls,
                             const operation *wanted, form how)
{
    tally *own = &calls->round->tally;
    own->review_time = calls->review_time;
    credit_savings(team);
    own->budget = budget_left();
    own->first_budget = budget_for_first_search();
    own->bars_host = bars_host(team, wanted, how);
    if (team->rank == 0 && !calls->search.calls_at_search) {
        finding_scope scope = scope_of_kind(team, wanted, calls->kind);
        finding hint = findings_look_up(&scope, calls->kind);
        own->hinted_choice = hint.choice;
        own->hinted_time = hint.usual_time;
    }
    return own;
}

static void keep_findings(const coll_team *team, const measured_calls *calls,
                          const operation *wanted, bool has_settled)
{
    const search *found = &calls->search;
    finding_scope scope = scope_of_kind(team, wanted, calls->kind);
    nanoseconds usual_time = (nanoseconds)(found->usual_seconds * SECOND);
    if (has_settled)
        findings_share(&scope, calls->kind, (finding){found->best, usual_time});
    if (!team->job->settings->tune || team->rank != 0 || !found->has_raced)
        return;
    bool is_a_rule = found->best != USUAL_CHOICE && found->gain >= LEAST_TUNED_GAIN;
    findings_keep_rule(
        &(tuned_rule){scope, is_a_rule ? found->best : USUAL_CHOICE, found->gain, calls->stake});
}

static void review(coll_team *team, measured_calls *calls, const operation *wanted, form how,
                   const tally *totals)
{
    nanoseconds started = nanoseconds_now();
    float_mode programs = float_mode_reset();
    round_times times = tally_times(totals, &calls->search.next, team->size, how);
    workload work = workload_for(team, wanted);
    uint64_t calls_before = calls->search.calls;
    search_review_result result = search_review(&calls->search, team->job->policy, &work,
                                                preferred_choice(team, wanted->collective), &times);
    calls->stake += (nanoseconds)((double)(calls->search.calls - calls_before) *
                                  calls->search.seconds * SECOND);
    calls->saving = (nanoseconds)(calls->search.seconds * (calls->search.gain - 1) * SECOND);
    keep_findings(team, calls, wanted, result.has_settled);
    budget_add((nanoseconds)(result.seconds_saved * SECOND) - (nanoseconds_now() - started));
    float_mode_restore(&programs);
    calls->rest = calls->credited_rest = calls->search.next.rest;
    calls->review_time = calls->round->review_time;
    round_free(calls);
    team_forget_calls(team);
    if (result.lacks_memory)
        team_break(team, fail_for_memory());
}

void review_at_once(coll_team *team, measured_calls *calls, const operation *wanted, form how)
{
    nanoseconds started = nanoseconds_now();
    tally *totals = complete_tally(team, calls, wanted, how);
    operation sum = {ALLREDUCE, .in_place = true, .output = totals,
                     .bytes = tally_length(&calls->search.next) * sizeof(int64_t),
                     .reduction = reduction_predefined(COLL_INT64, COLL_SUM)};
    if (operation_run_internal(team, &sum) != COLL_OK)
        return;
    calls->round->review_time = nanoseconds_now() - started;
    review(team, calls, wanted, how, totals);
}

void review_begin(coll_team *team, measured_calls *calls, const operation *wanted, form how)
{
    nanoseconds started = nanoseconds_now();
    helper_note_network_use(team->transport.shim);
    const tally *own = complete_tally(team, calls, wanted, how);
    if (!(calls->round->sum =
              side_sum_start(team, (const int64_t *)own, tally_length(&calls->search.next))))
        team_break(team, fail_for_memory());
    calls->round->review_time = nanoseconds_now() - started;
}

static void await_agreement(coll_team *team, side_sum *sum, nanoseconds started)
{
    nanoseconds next_examination = started + SECOND;
    for (backoff wait = {0}; !team->failure && side_sum_holds_back(sum); backoff_pause(&wait)) {
        if (nanoseconds_now() < next_examination)
            continue;
        next_examination += SECOND;
        if (side_sum_has_lost_member(sum))
            team_break(team, fail(COLL_ERROR_PEER, "a call has failed on another rank"));
    }
}

void review_go_on(coll_team *team, measured_calls *calls, const operation *wanted, form how)
{
    nanoseconds started = nanoseconds_now();
    side_sum *sum = calls->round->sum;
    side_sum_count_call(sum);
    await_agreement(team, sum, started);
    calls->round->review_time += nanoseconds_now() - started;
    const int64_t *totals = side_sum_totals(sum);
    if (totals)
        review(team, calls, wanted, how, (const tally *)totals);
}
