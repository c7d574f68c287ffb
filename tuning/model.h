/* The cost model: what a recipe should take, from its declared cost and the cluster's latency and
 * bandwidth. It decides where no rule does. */
#ifndef TUNING_MODEL_H
#define TUNING_MODEL_H

#include "tuning/policy.h"

/* Of a complete recipe that accepts the work. */
double recipe_seconds(const policy *rules, const recipe *how, const workload *work);
/* Across nodes, fills in the method, network algorithm and radix that two_level was not given. */
recipe recipe_complete(const policy *rules, recipe how, const workload *work);
/* Every collective has an algorithm that accepts all calls. */
recipe recipe_cheapest(const policy *rules, const workload *work);

#endif
