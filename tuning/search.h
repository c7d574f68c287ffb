/* The search for the fastest way to make one kind of call, such as a team's allreduces of 4 to 8
 * KiB.
 *
 * A search asks for *rounds*: so many calls with this choice, then so many with that. Whoever makes
 * the calls times them, has the team agree on the times, and hands those back. The search first
 * only watches. If the calls cost real time, it races the cost model's short list, and then
 * variants of the winner. Afterwards it rests, watches now and then, and starts again if the times
 * have drifted.
 *
 * It reads no clock and sends nothing, so ranks that hand it the same times go on alike. */
#ifndef TUNING_SEARCH_H
#define TUNING_SEARCH_H

#include "support/time/nanoseconds.h"
#include "tuning/candidates.h"
#include "tuning/decision.h"
#include "tuning/race.h"

enum { MOST_ENTRANTS = 8, MOST_ROUND_SAMPLES = 32, MOST_WAITING = 16 };

/* Calls in a row with one choice. The first ones fault pages in and make connections. */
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

/* The outcome of a search, as teams of one shape pass it to each other. */
typedef struct finding {
    choice_code choice;
    nanoseconds usual_time; /* of a call with the usual choice; 0 if nothing was found out */
} finding;

/* What all ranks agree on after a round. */
typedef struct round_times {
    race_sample samples[MOST_ROUND_SAMPLES]; /* a call's own time is 0 where the host served it */
    double trial_seconds;                    /* in all calls that did not take the best choice */
    double review_seconds;                   /* that agreeing took the last time */
    /* The seconds that the job can spare for trials, and for those of calls that have had none. */
    double budget, first_budget;
    bool roots_vary, bars_host;
    finding hint; /* from another team */
} round_times;

/* Starts zeroed, and then gets search_begin. */
typedef struct search {
    search_round next;
    choice_code best;
    uint8_t refinements, quiet_watches, waiting_count;
    bool has_drifted, has_raced, has_settled, roots_vary, awaits_host;
    float usual_seconds; /* of a call with the usual choice, when that was last the best */
    float seconds;       /* of a call with the best choice; 0 before the first watch */
    float lap_seconds;   /* from one call to the next, as last watched */
    float gain;          /* how many times as fast as the usual choice the best is */
    uint64_t calls, calls_at_search;   /* so far, and when a search last began or ended, or 0 */
    choice_code waiting[MOST_WAITING]; /* candidates that have yet to run */
    struct contest *contest;           /* the race under way, or NULL */
} search;

typedef struct search_review_result {
    double seconds_saved; /* by the round; negative for what its trials have lost */
    bool has_settled;     /* a search has just ended */
    bool lacks_memory;    /* this rank cannot go on as the others do */
} search_review_result;

void search_begin(search *self, const workload *work);
/* Takes the times of the round `next`, and sets the one after it. */
search_review_result search_review(search *self, const policy *rules, const workload *work,
                                   const choice *preferred, const round_times *times);
void search_end(search *self);

#endif
