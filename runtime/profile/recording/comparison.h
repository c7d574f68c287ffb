/* Measures what libcoll saves, for COLL_COMPARE. A team's calls go alternately to libcoll and to a
 * "rival": the host or, without one, the built-in choice. A "turn" is a run of calls on one side.
 * observation.c and arrivals.c record the times, and summary.c reads the estimates. All ranks of a
 * team must count the same calls, since each works the turns out by itself.
 *
 * A rank's run is cut into intervals, each from the last rank's arrival in one call to the last
 * rank's arrival in the next. They hold all that the program does in between, so time that only
 * moves from a call into a later wait is not saved. Intervals between the same two places in the
 * program are compared with each other. */
#ifndef RUNTIME_PROFILE_RECORDING_COMPARISON_H
#define RUNTIME_PROFILE_RECORDING_COMPARISON_H

#include "runtime/profile/recording/ledger.h"

/* Pairs of turns are dealt into this many groups. Leaving out one group at a time (the jackknife)
 * gives the uncertainty. */
enum { JACKKNIFE_GROUPS = 16 };

typedef struct turn {
    bool is_rivals;
    uint8_t group;
} turn;

/* The turn that the team's next call belongs to, which is the same on all its ranks. */
turn comparison_turn(const coll_team *team);
/* Whether the collective stays with libcoll in the rival's turns too. Under COLL_REPRODUCIBLE the
 * reductions do, as the rival would add in another order. */
bool comparison_keeps(const coll_team *team, collective kind);
/* Counts a call that has succeeded towards the end of its turn. */
void comparison_count_call(coll_team *team, call_kind kind);

/* The start of a call, where two intervals meet. It points at the sums that those intervals have
 * been added to, or holds NULL. */
typedef struct boundary {
    nanoseconds *before, *after;
} boundary;

/* The caller of the functions below holds the ledger's lock. */

/* Ends the open interval and begins the next. `depth` is the stack's, which tells places apart. */
void comparison_begin_interval(boundary *at, call_kind kind, uintptr_t depth, turn whose,
                               nanoseconds now);
/* Leaves the interval that begins at `at` out of the means, because its call has paid for setting
 * something up. */
void comparison_discount(const boundary *at);
/* Moves the boundary by `delay`, from this rank's arrival to the last rank's. The boundary may be
 * freed afterwards. */
void comparison_settle(boundary *at, nanoseconds delay);

/* What the calls would take with the rival alone, less what they would with libcoll alone. */
typedef struct saving {
    double seconds;
    double without_group[JACKKNIFE_GROUPS];
    double realized_seconds; /* the part of `seconds` that this run did save, in libcoll's turns */
    uint64_t intervals, compared_intervals;
} saving;

void saving_add(saving *sum, const saving *more);
/* Half the width of the estimate's 95% confidence interval. */
double saving_uncertainty(const saving *estimate);

/* The number of estimates: one for each pair of places in the program. Several may belong to one
 * kind of call. */
size_t comparison_count(void);
saving comparison_estimate(size_t index, call_kind *kind);
void comparison_close(void);

#endif
