/* The sums that the manual promises, as terms. They are written apart from sums.h and the builders,
 * so that the two cannot share a mistake. */
#ifndef ALGORITHMS_VERIFIER_ORDERS_H
#define ALGORITHMS_VERIFIER_ORDERS_H

#include "algorithms/call/algorithm.h"
#include "algorithms/verifier/terms.h"

/* The result that a rank must get from a reduction in the work's order, which is not ANY_ORDER. */
const term *promised_sum(terms *all, const workload *work, int rank);

#endif
