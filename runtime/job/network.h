/* Chooses what carries the job's messages, UCX or the host MPI, and opens it. */
#ifndef RUNTIME_JOB_NETWORK_H
#define RUNTIME_JOB_NETWORK_H

#include "runtime/job/state.h"
#include "transport/network/interfaces.h"

/* What a rank tells the others, so that all choose alike. */
typedef struct network_facts {
    uint32_t addresses[MOST_INTERFACES]; /* IPv4, then zeros */
    uint32_t subnets;                    /* a hash: equal on nodes that are on the same ones */
    uint32_t free_descriptors;
    bool fabric_needs_host, may_use_rdma, hears_of_unmaps;
} network_facts;

void network_survey(job *self, network_facts *mine);
/* All ranks call it together, with the facts of each. Sets the job's shim. */
coll_status network_open(job *self, const network_facts *all, const layout *world);
/* The same for the watchdogs' own shim, which is for the caller to close, also after a failure. */
coll_status network_open_control_channel(job *self, shim **opened);

#endif
