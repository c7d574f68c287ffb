/* Finds out at start whether the nodes reach each other over UCX. Each node's leader tries the
 * next node, and the next one on the same subnets, where UCX may choose other interfaces. */
#ifndef RUNTIME_JOB_REACHABILITY_H
#define RUNTIME_JOB_REACHABILITY_H

#include "runtime/job/network_facts.h"
#include "runtime/job/state.h"
#include "transport/network/ucx_options.h"

/* All ranks call it together, and get the same result. `slowest` holds a guess at first. */
coll_status reachability_check(job *self, const network_facts *all, const layout *world,
                               ucx_options options, network_link *slowest);

#endif
