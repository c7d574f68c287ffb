/* Plays the plans of all ranks of one node, step by step, in simulated time, for call.c. It knows
 * neither the cost model nor the algorithm that built the plans, so its times can be used to check
 * the model. */
#ifndef BENCH_SCALE_NODE_PLAYER_H
#define BENCH_SCALE_NODE_PLAYER_H

#include "algorithms/plan/plan.h"
#include "machines.h"
#include "topology/layout.h"

/* Returns the seconds from when all ranks start together until the last is done, or infinity once
 * that passes the limit. `user_bytes` has the size of each rank's input and output. */
double play_plans(const hardware *figures, const layout *team, plan *const *plans,
                  const size_t *user_bytes, double limit);

#endif
