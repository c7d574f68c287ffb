/* A sum that a team's ranks work out beside the program's calls, and whose result takes effect at
 * the same call on all of them. Measuring uses it after calls that do not hold the ranks together.
 *
 * No rank may wait for another's program, which may be thousands of calls behind. So the sum goes
 * by messages of its own, outside the team's order of calls, and has two phases. The first adds the
 * values, and nobody waits for it. When a rank has the total, it promises not to go more than a few
 * calls further, and the second phase finds the latest of these promises. The helper thread can do
 * a rank's part of that, so a rank that reaches its promise waits for messages alone. */
#ifndef RUNTIME_PROGRESS_SIDE_SUMS_H
#define RUNTIME_PROGRESS_SIDE_SUMS_H

#include "runtime/state/team_state.h"

typedef struct side_sum side_sum;

/* The messages take the upper half of the team numbers, which an MPI library's tags lack. */
static inline bool side_sums_are_possible(const shim *network)
{
    return !network->calls_host;
}

/* All members start it at the same call, with so many values. Returns NULL without memory. */
side_sum *side_sum_start(coll_team *team, const int64_t *values, size_t count);
/* Counts one more of the calls that the sum is for. */
void side_sum_count_call(side_sum *sum);
/* Whether this rank has reached its promise, and must wait before it makes that call. */
bool side_sum_holds_back(side_sum *sum);
/* Once it need not wait: the totals if they take effect with that call, and else NULL. */
const int64_t *side_sum_totals(side_sum *sum);
/* Whether a member that it waits for has failed, and so may never answer. */
bool side_sum_has_lost_member(side_sum *sum);
/* For one that has given its totals, or whose team is being destroyed. Takes NULL too. */
void side_sum_free(side_sum *sum);

extern atomic_int unfinished_side_sums;

static inline bool side_sums_are_active(void)
{
    return atomic_load_explicit(&unfinished_side_sums, memory_order_relaxed) > 0;
}

/* Moves all of them on, unless another thread is at it. Returns whether anything moved. */
bool side_sums_progress(void);
/* At the job's end, when no rank makes calls any more. */
void side_sums_abandon_all(void);

#endif
