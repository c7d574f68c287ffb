/* COLL_TUNE: a team tries other choices on its costliest blocking calls, and keeps the winners.
 *
 * A call's cost runs from the last rank's arrival to the last rank's exit. All ranks learn the same
 * costs after the same call, so they all go on alike. */
#ifndef RUNTIME_PROFILE_TRIALS_H
#define RUNTIME_PROFILE_TRIALS_H

#include "runtime/profile/ledger.h"

/* What a call was a sample of. */
typedef struct trial_mark {
    struct trial_cell *cell; /* or NULL */
    uint8_t entrant;
    bool counts; /* the others of its run have warmed the caches */
} trial_mark;

/* Sets the team's variant for the call. A lack of memory breaks the team. */
trial_mark trials_choose(coll_team *team, const operation *wanted);
void trials_record(coll_team *team, trial_mark mark, nanoseconds cost);
/* After a batch of calls that spanned so long is recorded. Returns the length of the next. */
uint32_t trials_review(coll_team *team, uint32_t calls, nanoseconds span);
void trials_forget_team(coll_team *team);

/* The calls that a rule would go for. */
typedef struct trial_scope {
    uint64_t max_bytes; /* from half of it on; 0 where rules cannot see sizes */
    uint32_t collective, ranks, nodes, ranks_per_node;
    uint64_t is_crowded;
} trial_scope;

/* The outcome of a race that has ended. It holds no address. */
typedef struct trial_result {
    trial_scope key;
    char winner[96];   /* empty if the usual choice has held */
    double gain;       /* how many times as fast it was */
    nanoseconds stake; /* what such calls had cost. Where teams differ, the highest decides */
} trial_result;

/* Those of the teams that this rank leads, under the ledger's lock. */
const record_table *trials_results(void);
void trials_close(void);

#endif
