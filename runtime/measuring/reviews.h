/* A "review" ends a round of measuring (rounds.h). The team's ranks add up their times, and each
 * hands the totals to its own copy of the search, which says how to go on. measuring.c calls these
 * functions, at the same call on every rank of the team. `wanted` is that call, which stands for
 * its kind. */
#ifndef RUNTIME_MEASURING_REVIEWS_H
#define RUNTIME_MEASURING_REVIEWS_H

#include "runtime/measuring/kinds.h"

/* Whether no rank can finish the call before all have entered it. Adding the times right after such
 * a call then makes nobody wait. */
static inline bool call_holds_ranks_together(collective kind, form how)
{
    return how == BLOCKING && !collective_has_root(kind) && !collective_scans(kind) &&
           !collective_is_irregular(kind);
}

/* Reviews with a blocking allreduce. Call it after a call for which call_holds_ranks_together is
 * true. */
void review_at_once(coll_team *team, measured_calls *calls, const operation *wanted, form how);

/* Starts a review before a call that does not hold the ranks together. The times are then added in
 * the background (runtime/progress/side_sums.h). */
void review_begin(coll_team *team, measured_calls *calls, const operation *wanted, form how);
/* Call this before each later call of the kind, until it has ended the review and freed the
 * round. */
void review_go_on(coll_team *team, measured_calls *calls, const operation *wanted, form how);

void round_free(measured_calls *calls);

#endif
