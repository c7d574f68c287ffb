/* The cost model: what a configuration should take. Between nodes that follows from its declared
 * cost and the network's latency and bandwidth, and inside a node from the node's shape and
 * figures. It decides where no rule does. */
#ifndef TUNING_MODEL_H
#define TUNING_MODEL_H

#include "tuning/node_price.h"
#include "tuning/policy.h"

typedef struct estimate {
    double seconds; /* less than the sum of the parts, where they overlap */
    double network;
    node_price node; /* of messages across nodes, only the crowding */
} estimate;

/* Of a complete configuration that accepts the work. */
estimate configuration_estimate(const policy *rules, const configuration *how,
                                const workload *work);
double configuration_seconds(const policy *rules, const configuration *how, const workload *work);
/* The work that a choice rests on. Ranks may differ in the length of a short bcast, and must still
 * choose alike. */
workload as_priced(const workload *work);

/* The next two return a configuration without an algorithm if memory runs out. */

/* Fills in the method, network algorithm and radix that a hierarchical algorithm was not given. On
 * one node the method stays open, unless some other is clearly cheaper than the algorithm's own. */
configuration configuration_complete(const policy *rules, configuration how, const workload *real);
/* The cheapest of those that keep the order of the work's sums. Every collective has an algorithm
 * that accepts all calls. */
configuration configuration_cheapest(const policy *rules, const workload *real);

#endif
