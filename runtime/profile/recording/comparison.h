/* COLL_COMPARE: a team's calls go to libcoll and to a rival in turns, and the clock decides.
 *
 * A rank's run is cut into intervals, each from the last rank's arrival in one call to the last
 * rank's arrival in the next. They hold all that the program does in between, so time that only
 * moves from a call into a later wait is not saved. Intervals between the same two places in the
 * program are compared with each other. */
#ifndef RUNTIME_PROFILE_RECORDING_COMPARISON_H
#define RUNTIME_PROFILE_RECORDING_COMPARISON_H

#include "runtime/profile/recording/ledger.h"

/* Pairs of turns fall into so many groups. Leaving out each in turn shows the uncertainty. */
enum { JACKKNIFE_GROUPS = 16 };

typedef struct turn {
    bool is_rivals;
    uint8_t group;
} turn;

/* Of the team's next call, alike on all its ranks. */
turn comparison_turn(const coll_team *team);
/* Moves the turns on, after a call that has succeeded. */
void comparison_count_call(coll_team *team, call_kind kind);

/* A call's start, where two intervals meet: the sums that they have gone into, or NULL. */
typedef struct boundary {
    nanoseconds *before, *after;
} boundary;

/* All the rest is under the ledger's lock. */

/* Ends the open interval and begins the next. `depth` is the stack's, which tells places apart. */
void comparison_begin_interval(boundary *at, call_kind kind, uintptr_t depth, turn whose,
                               nanoseconds now);
/* The call has paid for setting something up, so its interval says nothing of the others. */
void comparison_discount(const boundary *at);
/* The last rank came so much after this one. The boundary's memory may go afterwards. */
void comparison_settle(boundary *at, nanoseconds delay);

/* What the calls would take with the rival alone, less what they would with libcoll alone. */
typedef struct saving {
    double seconds;
    double without_group[JACKKNIFE_GROUPS];
    double realized_seconds; /* in libcoll's turns of this run */
    uint64_t intervals, compared_intervals;
} saving;

void saving_add(saving *sum, const saving *more);
/* Half the width of its 95% confidence interval. */
double saving_uncertainty(const saving *estimate);

/* Several may be of one kind. */
size_t comparison_count(void);
saving comparison_estimate(size_t index, call_kind *kind);
void comparison_close(void);

#endif
