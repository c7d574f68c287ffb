/* A *search* looks for the fastest way to make one kind of call, such as a team's allreduces of 4
 * to 8 KiB. runtime/measuring/ drives it. The search asks for *rounds*: so many calls with this
 * choice, then so many with that. The caller times the calls, has the team agree on the times, and
 * passes them to a *review*, which plans the next round.
 *
 * At first the search only *watches*: it times the current choice. If the calls cost real time, it
 * races (race.h) the cost model's short list, and then variants of the winner. Afterwards it
 * *rests*, watches now and then, and starts again if the times have drifted. It reads no clock and
 * sends nothing, so ranks that pass it the same times stay in step. */
#ifndef TUNING_SEARCH_H
#define TUNING_SEARCH_H

#include "support/time/nanoseconds.h"
#include "tuning/candidates.h"
#include "tuning/decision.h"
#include "tuning/race.h"

enum { MOST_ENTRANTS = 8, MOST_ROUND_SAMPLES = 32, MOST_WAITING = 16 };

/* Consecutive calls with one choice. The first ones are not timed, since they fault pages in and
 * make connections. */
typedef struct search_run {
    choice_code choice;
    uint8_t entrant, samples;
    uint16_t untimed_calls;
} search_run;

typedef struct search_round {
    uint32_t rest;   /* calls with the best choice before the round begins */
    uint16_t stride; /* the calls that make one sample */
    uint8_t run_count, sample_count;
    search_run runs[MOST_ENTRANTS];
} search_round;

/* The outcome of a search, which later teams of the same shape can reuse. */
typedef struct finding {
    choice_code choice;
    nanoseconds usual_time; /* the time of a call with the usual choice; 0 if there is no finding */
} finding;

/* What all ranks agree on after a round. */
typedef struct round_times {
    race_sample samples[MOST_ROUND_SAMPLES]; /* a call's own time is 0 where the host served it */
    /* the time in all calls that did not use the best choice */
    double trial_seconds;
    /* how long the ranks took to agree on the previous round's times */
    double review_seconds;
    /* The seconds that the job can spare for trials: `budget` for a repeated search, and
     * `first_budget` for the first search of a kind of call. */
    double budget, first_budget;
    bool roots_vary, bars_host;
    finding hint; /* another team's finding for such calls */
} round_times;

/* Zero it, and then call search_begin. search_end frees its memory. */
typedef struct search {
    search_round next;
    choice_code best;
    uint8_t refinements, quiet_watches, waiting_count;
    uint8_t period; /* the calls' times repeat after so many calls, as last watched */
    bool has_raced; /* since the times last drifted, so that `gain` is known */
    bool has_drifted, has_settled, roots_vary, awaits_host, has_raced_host;
    float usual_seconds; /* a call's time with the usual choice, when that was last the best */
    float seconds;       /* a call's time with the best choice; 0 before the first watch */
    float lap_seconds;   /* from one call to the next, as last watched */
    float gain;          /* how many times as fast as the usual choice the best is */
    /* The number of calls so far, and its value when a search last began or ended (0 if none
     * has). */
    uint64_t calls, calls_at_search;
    choice_code waiting[MOST_WAITING]; /* candidates that have yet to run */
    struct contest *contest;           /* the race under way, or NULL */
} search;

typedef struct search_review_result {
    double seconds_saved; /* by the round; negative for what its trials have lost */
    bool has_settled;     /* a search has just ended */
    bool lacks_memory;    /* memory ran out, so this rank's search is out of step with the others */
} search_review_result;

void search_begin(search *self, const workload *work);
/* Takes the times of the round in self->next, and replaces that by the next round to run. */
search_review_result search_review(search *self, const policy *rules, const workload *work,
                                   const choice *preferred, const round_times *times);
void search_end(search *self);

#endif
