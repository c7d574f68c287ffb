/* For the report: how much of a call's time went into waiting for late ranks, and who was last.
 *
 * In a collective that nobody can leave before all have come, the last to come spends the least
 * time, and what the others spend beyond that is waiting. So ranks note their times, and compare
 * them in batches; that needs no common clock and adds no synchronisation to the calls. */
#ifndef RUNTIME_DIAGNOSIS_LATENESS_H
#define RUNTIME_DIAGNOSIS_LATENESS_H

#include "runtime/progress/team_state.h"

/* Around a blocking call that libcoll serves. */
void lateness_before(coll_team *team);
void lateness_after(coll_team *team, const operation *done, struct report_row *row, double seconds);
/* Queues the comparison of the calls noted so far. All members do so, at the same point of the
 * team's calls. */
void lateness_compare(coll_team *team);
/* The same for every live team, at the job's end. */
void lateness_compare_all(void);

typedef struct late_tally {
    uint64_t compared, last; /* calls, and those in which this rank was last */
} late_tally;

/* Returns this rank's tally, and starts a new one. */
late_tally lateness_take_tally(void);

#endif
