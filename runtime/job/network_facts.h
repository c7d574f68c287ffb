/* What a rank tells the others about its network at the job's start, so that all choose the same
 * transport. network.c collects and reads the facts, and reachability.c reads them too. */
#ifndef RUNTIME_JOB_NETWORK_FACTS_H
#define RUNTIME_JOB_NETWORK_FACTS_H

#include "transport/network/interfaces.h"

typedef struct network_facts {
    uint32_t addresses[MOST_INTERFACES]; /* IPv4, then zeros */
    uint32_t subnets;                    /* a hash, equal on nodes that are on the same subnets */
    uint32_t free_descriptors;
    bool fabric_needs_host, may_use_rdma, hears_of_unmaps, may_lock_memory;
} network_facts;

#endif
