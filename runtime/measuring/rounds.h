/* Times one "round" on one rank, for measuring.c: so many calls with one choice, then so many with
 * the next, as tuning/search.h has planned. A call's "lap" is the time from its start to the start
 * of the next call of its kind, and so includes the program's own work. Nothing here communicates;
 * reviews.h adds up the ranks' tallies afterwards. */
#ifndef RUNTIME_MEASURING_ROUNDS_H
#define RUNTIME_MEASURING_ROUNDS_H

#include "runtime/measuring/kinds.h"

/* One rank's results of a round, in nanoseconds and counts. The ranks sum it as an array of
 * int64_t. */
typedef struct tally {
    int64_t trial_time, review_time, budget, first_budget;
    int64_t root_changes, bars_host;
    int64_t hinted_choice, hinted_time; /* another team's finding; only rank 0 sets these */
    struct {
        int64_t lap, call;
    } samples[MOST_ROUND_SAMPLES];
} tally;

typedef struct timed_round {
    int run, first_sample; /* the current run, and the index of its first sample */
    unsigned calls_in_run;
    /* The fields from here to `entered` describe the latest call. */
    int sample; /* the sample that it belongs to, or NOBODY if it is not timed */
    int root;
    bool is_trial, has_own_time;
    nanoseconds entered;

    nanoseconds shortest_lap, review_time;
    struct side_sum *sum; /* set once the round is over and its tallies are being added */
    tally tally;
} timed_round;

/* Begins a call of the round, and sets *chosen. Returns false instead if the round is over. */
bool round_begin_call(timed_round *self, const search_round *planned, int root,
                      choice_code *chosen);
/* Call after a blocking call that libcoll has served. Other calls are timed by their whole lap. */
void round_end_call(timed_round *self);

/* How many of the tally's numbers are in use. */
size_t tally_length(const search_round *planned);
/* Turns the sum of all ranks' tallies into mean times. Uses floating-point arithmetic. */
round_times tally_times(const tally *totals, const search_round *planned, int ranks, form how);

#endif
