/* The cost model estimates the time of a configuration, and picks the cheapest where no setting or
 * rule decides. Between nodes, the time follows from the algorithm's declared cost and the
 * network's latency and bandwidth. Inside a node, it comes from node_price.h. The decision, the
 * candidate lists and the tools call this. It keeps no state, and all ranks must get the same
 * results, so the runtime calls it in the default floating-point mode. */
#ifndef TUNING_MODEL_H
#define TUNING_MODEL_H

#include "tuning/node_price.h"
#include "tuning/policy.h"

typedef struct estimate {
    double seconds; /* less than the sum of the parts, where they overlap */
    double network;
    node_price node; /* for a message-based algorithm across nodes, only PRICE_CROWDING is set */
} estimate;

/* The configuration must be complete (see configuration_complete), and must accept the work. */
estimate configuration_estimate(const policy *rules, const configuration *how,
                                const workload *work);
double configuration_seconds(const policy *rules, const configuration *how, const workload *work);
/* Returns the workload to base a choice on. It gives all short bcasts one typical length, since
 * their ranks may pass different lengths and must still choose alike. */
workload as_priced(const workload *work);

/* configuration_complete and configuration_cheapest return a configuration without an algorithm if
 * memory runs out. */

/* Fills in the method, network algorithm and radix that a hierarchical algorithm was not given. On
 * one node the method stays open, unless some other is clearly cheaper than the algorithm's own. */
configuration configuration_complete(const policy *rules, configuration how, const workload *real);
/* Returns the cheapest configuration that keeps the order of the work's sums. There always is one,
 * since every collective has an algorithm that accepts all calls. */
configuration configuration_cheapest(const policy *rules, const workload *real);

#endif
