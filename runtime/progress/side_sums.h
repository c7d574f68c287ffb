/* A "side sum" is an allreduce that runs beside the program's calls, and whose result takes effect
 * at the same call on all of a team's ranks. runtime/measuring/ uses it to add up times after calls
 * that do not synchronise the ranks. A lock guards all side sums, and any thread may advance them.
 *
 * No rank may wait for another's program, which may be thousands of calls behind. So the sum has
 * messages of its own, outside the team's order of calls, and two phases. The first adds the
 * values, and nobody waits for it. A rank that has the total "promises" to go no more than a few
 * calls further, and the second phase finds the latest of these promises. The helper thread can do
 * a rank's part of that, so a rank that reaches its promise waits only for messages. */
#ifndef RUNTIME_PROGRESS_SIDE_SUMS_H
#define RUNTIME_PROGRESS_SIDE_SUMS_H

#include "runtime/state/team_state.h"

typedef struct side_sum side_sum;

/* Side sums use the upper half of the team numbers, for which the host MPI's tags have no room. */
static inline bool side_sums_are_possible(const shim *network)
{
    return !network->calls_host;
}

/* All members must start the sum at the same call, with the same `count`. Returns NULL if out of
 * memory. */
side_sum *side_sum_start(coll_team *team, const int64_t *values, size_t count);
/* Counts one more of the calls that the sum is for. */
void side_sum_count_call(side_sum *sum);
/* Whether this rank has reached its promise, and must wait before it makes the call just
 * counted. */
bool side_sum_holds_back(side_sum *sum);
/* Returns the totals if they take effect with the call just counted, and otherwise NULL. Call it
 * once side_sum_holds_back has returned false. */
const int64_t *side_sum_totals(side_sum *sum);
/* Whether a member that the sum waits for has failed, and so may never answer. */
bool side_sum_has_lost_member(side_sum *sum);
/* Frees a sum that has given its totals, or whose team is being destroyed. Accepts NULL. */
void side_sum_free(side_sum *sum);

extern atomic_int unfinished_side_sums;

static inline bool side_sums_are_active(void)
{
    return atomic_load_explicit(&unfinished_side_sums, memory_order_relaxed) > 0;
}

/* Advances all side sums, unless another thread is doing so. Returns whether anything moved. */
bool side_sums_progress(void);
/* Gives up the unfinished sums at the job's end, when no rank makes calls any more. */
void side_sums_abandon_all(void);

#endif
