/* The end of a round: a team's ranks add up their times, and each hands the totals to its copy of
 * the search, which says how to go on. `wanted` is the call at hand, which stands for its kind. */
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

/* After such a call. */
void review_at_once(coll_team *team, measured_calls *calls, const operation *wanted, form how);

/* Before any other call. The review then goes on beside the program's calls. */
void review_begin(coll_team *team, measured_calls *calls, const operation *wanted, form how);
/* Before each later call of the kind, until that has ended the review and freed the round. */
void review_go_on(coll_team *team, measured_calls *calls, const operation *wanted, form how);

void round_free(measured_calls *calls);

#endif
