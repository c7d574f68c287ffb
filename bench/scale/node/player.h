/* Plays the plans of all ranks of one node, step by step, in simulated time. It knows nothing of
 * the cost model, nor which algorithm the plans are of. */
#ifndef BENCH_SCALE_NODE_PLAYER_H
#define BENCH_SCALE_NODE_PLAYER_H

#include "algorithms/plan/plan.h"
#include "machines.h"
#include "topology/layout.h"

/* Seconds from when all ranks start together until the last is done; infinite once that passes the
 * limit. `user_bytes` has the size of each rank's input and output. */
double play_plans(const hardware *figures, const layout *team, plan *const *plans,
                  const size_t *user_bytes, double limit);

#endif
