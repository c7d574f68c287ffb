/* An optimisation that the builder applies to every finished plan: it lets rounds of messages
 * overlap, as far as their memory allows. A round is the steps up to a wait. Its receives are moved
 * before the previous round's wait, so that a sender finds them posted, and its sends are awaited
 * only with the next round. For that, the receives and the sends of two consecutive rounds form
 * four *batches*, which a wait can leave under way. The verifier checks the result. */
#ifndef ALGORITHMS_PLAN_OVERLAP_H
#define ALGORITHMS_PLAN_OVERLAP_H

#include "algorithms/plan/plan.h"

void plan_overlap_rounds(plan *steps);

#endif
