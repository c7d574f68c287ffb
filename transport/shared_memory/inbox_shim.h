/* The shim's back end for a job on one node, which therefore need not open UCX. It takes no memory
 * until a plan sends a message. It has no control messages, since all call logs are in the pool. */
#ifndef TRANSPORT_SHARED_MEMORY_INBOX_SHIM_H
#define TRANSPORT_SHARED_MEMORY_INBOX_SHIM_H

#include "topology/locality.h"
#include "transport/network/shim.h"
#include "transport/shared_memory/pool.h"

/* The job's ranks are the pool's, which must have inboxes. `places` has one for each, and is NULL
 * unless they may copy from each other's memory. Both must outlive the shim. */
coll_status inbox_shim_open(const pool *shared, int ranks, const locality *places, shim **opened);

#endif
