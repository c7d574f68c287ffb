/* Tests at the job's start whether the nodes reach each other over UCX, and asks UCX for the links'
 * latency and bandwidth. network.c calls it before it opens the shim. Each node's first rank, its
 * leader, tries the next node. It also tries the next node on the same subnets, for which UCX may
 * choose other interfaces. */
#ifndef RUNTIME_JOB_REACHABILITY_H
#define RUNTIME_JOB_REACHABILITY_H

#include "runtime/job/network_facts.h"
#include "runtime/job/state.h"
#include "transport/network/ucx_options.h"

/* It is collective, and all ranks get the same result. `slowest` holds a guess on entry, and the
 * figures of the slowest link after a success. */
coll_status reachability_check(job *self, const network_facts *all, const layout *world,
                               ucx_options options, network_link *slowest);

#endif
