#include "runtime/profile/trials.h"

#include "runtime/profile/trial_race.h"
#include "runtime/progress/plan_making.h"
#include "runtime/progress/team_failure.h"
#include "support/float_mode.h"

#include <stdio.h>
#include <stdlib.h>

/* A cell is raced once it has taken this part of the team's time, over so many calls. */
enum { LEAST_PART = 200, LEAST_CALLS = 6, RACES_AT_ONCE = 4 };
/* Races pause while they have lost more than this part of the team's time, or of its calls' cost.
 */
enum { BUDGET_PART = 50, BUDGET_PART_OF_COST = 2 };
/* The ranks meet for a review after so many calls, or sooner if those are slow. */
enum { CALLS_A_REVIEW = 96, CALLS_A_REVIEW_OF_RACES = 32, FEWEST_CALLS_A_REVIEW = 12 };
#define TIME_A_REVIEW (20 * MILLISECOND)
enum { MOST_RESULTS = 1024 };

typedef enum cell_state { WATCHED, RACED, SETTLED } cell_state;

/* A team's calls of one collective and size class. */
typedef struct trial_cell {
    struct trial_cell *next;
    uint64_t max_bytes;
    question asked; /* of the latest call while it was watched */
    cell_state state;
    int64_t usual_calls;
    nanoseconds usual_cost;
    trial_race race;
} trial_cell;

typedef struct team_trials {
    trial_cell *cells[DENSE_COLLECTIVES];
    nanoseconds span, cost, lost;
} team_trials;

static record_table results = RECORD_TABLE(trial_result, MOST_RESULTS);

static trial_cell *cell_for(coll_team *team, const question *asked)
{
    if (!team->profile.trials && !(team->profile.trials = calloc(1, sizeof(team_trials))))
        return NULL;
    uint64_t max_bytes = power_of_two_from(asked->work.bytes);
    trial_cell **link = &team->profile.trials->cells[asked->work.collective];
    while (*link && (*link)->max_bytes != max_bytes)
        link = &(*link)->next;
    if (!*link && (*link = calloc(1, sizeof **link)))
        (*link)->max_bytes = max_bytes;
    return *link;
}

trial_mark trials_choose(coll_team *team, const operation *wanted)
{
    if (collective_runs_on_graph(wanted->collective))
        return (trial_mark){0};
    question asked = question_for(team, wanted);
    trial_cell *cell = cell_for(team, &asked);
    if (!cell) {
        team_break(team, fail_for_memory());
        return (trial_mark){0};
    }
    trial_mark mark = {cell};
    if (cell->state == WATCHED)
        cell->asked = asked;
    else
        mark.entrant = trial_race_next(&cell->race, &mark.counts);
    if ((team->profile.variant = mark.entrant)) {
        team->profile.trial = &cell->race.entrants[mark.entrant].choice;
        team->has_usual_plans = false;
    }
    return mark;
}

void trials_record(coll_team *team, trial_mark mark, nanoseconds cost)
{
    trial_cell *cell = mark.cell;
    if (!cell)
        return;
    team_trials *all = team->profile.trials;
    all->cost += cost = later(cost, 1);
    if (!mark.entrant) {
        cell->usual_calls++;
        cell->usual_cost += cost;
    } else if (cell->state == RACED) {
        all->lost += cost - cell->usual_cost / cell->usual_calls;
    }
    if (mark.counts && cell->state == RACED)
        trial_race_record(&cell->race, mark.entrant, cost);
}

static void keep_result(const coll_team *team, const trial_cell *cell)
{
    const layout *ranks = team->transport.layout;
    trial_scope scope = {cell->max_bytes,
                         cell->asked.work.collective,
                         (uint32_t)team->size,
                         (uint32_t)ranks->nodes.count,
                         (uint32_t)ranks->nodes.largest,
                         ranks->crowded};
    ledger_lock();
    trial_result *kept = record_table_find_or_add(&results, &scope);
    if (kept && cell->usual_cost > kept->stake) {
        *kept = (trial_result){scope, .gain = cell->race.gain, .stake = cell->usual_cost};
        if (cell->race.winner)
            snprintf(kept->winner, sizeof kept->winner, "%.95s",
                     choice_text(&cell->race.entrants[cell->race.winner].choice).text);
    }
    ledger_unlock();
}

/* Returns how many races go on. */
static int review_races(const coll_team *team, bool may_spend)
{
    int racing = 0;
    for (collective kind = 0; kind < DENSE_COLLECTIVES; kind++)
        for (trial_cell *cell = team->profile.trials->cells[kind]; cell; cell = cell->next) {
            if (cell->state != RACED)
                continue;
            if (trial_race_review(&cell->race, may_spend))
                cell->state = SETTLED;
            if (cell->state == SETTLED && team->rank == 0)
                keep_result(team, cell);
            racing += cell->state == RACED;
        }
    return racing;
}

static trial_cell *costliest_watched(const team_trials *all)
{
    trial_cell *found = NULL;
    for (collective kind = 0; kind < DENSE_COLLECTIVES; kind++)
        for (trial_cell *cell = all->cells[kind]; cell; cell = cell->next)
            if (cell->state == WATCHED && cell->usual_calls >= LEAST_CALLS &&
                cell->usual_cost >= all->span / LEAST_PART &&
                (!found || cell->usual_cost > found->usual_cost))
                found = cell;
    return found;
}

uint32_t trials_review(coll_team *team, uint32_t calls, nanoseconds span)
{
    team_trials *all = team->profile.trials;
    if (!all)
        return CALLS_A_REVIEW;
    float_mode programs = float_mode_reset();
    all->span += span;
    bool may_spend = all->lost <= earlier(all->span / BUDGET_PART, all->cost / BUDGET_PART_OF_COST);
    int racing = review_races(team, may_spend);
    for (trial_cell *cell;
         may_spend && racing < RACES_AT_ONCE && (cell = costliest_watched(all));) {
        cell->state =
            trial_race_open(&cell->race, team->job->policy, &cell->asked) ? RACED : SETTLED;
        racing += cell->state == RACED;
    }
    float_mode_restore(&programs);
    nanoseconds within_time = calls * TIME_A_REVIEW / later(span, 1);
    return (uint32_t)later(
        FEWEST_CALLS_A_REVIEW,
        earlier(within_time, racing && may_spend ? CALLS_A_REVIEW_OF_RACES : CALLS_A_REVIEW));
}

void trials_forget_team(coll_team *team)
{
    team_trials *all = team->profile.trials;
    for (collective kind = 0; all && kind < DENSE_COLLECTIVES; kind++)
        for (trial_cell *cell; (cell = all->cells[kind]); free(cell))
            all->cells[kind] = cell->next;
    free(all);
}

const record_table *trials_results(void)
{
    return &results;
}

void trials_close(void)
{
    record_table_clear(&results);
}
