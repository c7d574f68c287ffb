/* The orders of sums that docs/internals/algorithms.md promises, as terms, against which
 * semantics.c checks a reduction's result. They are written independently of call/sums.h and the
 * builders, so that the two cannot share a mistake. */
#ifndef ALGORITHMS_VERIFIER_ORDERS_H
#define ALGORITHMS_VERIFIER_ORDERS_H

#include "algorithms/call/algorithm.h"
#include "algorithms/verifier/terms.h"

/* Returns the result that a rank must get from a reduction. The work's order must not be
 * ANY_ORDER. */
const term *promised_sum(terms *all, const workload *work, int rank);

#endif
