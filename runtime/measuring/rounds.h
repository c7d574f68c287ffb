/* Timing one round of a search on one rank. The ranks then add up their tallies, so that all review
 * the same times. */
#ifndef RUNTIME_MEASURING_ROUNDS_H
#define RUNTIME_MEASURING_ROUNDS_H

#include "runtime/measuring/kinds.h"

/* Nanoseconds, and counts of ranks. */
typedef struct tally {
    int64_t trial_time, review_time, budget, first_budget;
    int64_t root_changes, bars_host;
    int64_t hinted_choice, hinted_time; /* from the team's first rank alone */
    struct {
        int64_t lap, call;
    } samples[MOST_ROUND_SAMPLES];
} tally;

typedef struct timed_round {
    int run, first_sample; /* the run at hand, and where its samples begin */
    unsigned calls_in_run;
    /* Of the latest call. */
    int sample; /* or NOBODY if it is not timed */
    int root;
    bool is_trial, has_own_time;
    nanoseconds entered;

    nanoseconds shortest_lap, review_time;
    struct side_sum *sum; /* once the round is over, and its tallies are being added */
    tally tally;
} timed_round;

/* Begins a call of the round, and gives its choice. Returns false instead once the round is over.
 */
bool round_begin_call(timed_round *self, const search_round *planned, int root,
                      choice_code *chosen);
/* After a blocking call that libcoll has served. Other calls count for their whole lap. */
void round_end_call(timed_round *self);

/* How many of the tally's numbers are in use. */
size_t tally_length(const search_round *planned);
/* The mean over the ranks. Uses floating-point arithmetic. */
round_times tally_times(const tally *totals, const search_round *planned, int ranks, form how);

#endif
