/* Lets a plan's rounds of messages overlap, as far as their memory allows. A round is the steps up
 * to a wait. Its receives are started before the wait of the round before, so that a sender finds
 * them posted, and its sends are awaited only with the next round. For that, the receives and the
 * sends of two rounds in a row are four batches. The verifier proves the result. */
#ifndef ALGORITHMS_PLAN_OVERLAP_H
#define ALGORITHMS_PLAN_OVERLAP_H

#include "algorithms/plan/plan.h"

void plan_overlap_rounds(plan *steps);

#endif
