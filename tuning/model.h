/* The cost model: what a configuration should take, from its declared cost and the cluster's
 * latency and bandwidth. It decides where no rule does. */
#ifndef TUNING_MODEL_H
#define TUNING_MODEL_H

#include "tuning/policy.h"

/* Of a complete configuration that accepts the work. */
double configuration_seconds(const policy *rules, const configuration *how, const workload *work);
/* Across nodes, fills in the method, network algorithm and radix that two_level was not given. */
configuration configuration_complete(const policy *rules, configuration how, const workload *work);
/* Every collective has an algorithm that accepts all calls. */
configuration configuration_cheapest(const policy *rules, const workload *work);

#endif
