/* The shim's back end for a job on one node, which then need not open UCX. runtime/job/network.c
 * opens it. Messages go through the ranks' inboxes (inbox.h), which take no memory until they are
 * first used. One mutex guards the back end, so any thread may call. */
#ifndef TRANSPORT_SHARED_MEMORY_INBOX_SHIM_H
#define TRANSPORT_SHARED_MEMORY_INBOX_SHIM_H

#include "topology/locality.h"
#include "transport/network/shim.h"
#include "transport/shared_memory/pool.h"

/* The job's ranks must be the pool's local ranks, and the pool must have inboxes. `places` has each
 * rank's locality if ranks may copy from each other's memory, and is NULL otherwise. The pool and
 * `places` must outlive the shim. */
coll_status inbox_shim_open(const pool *shared, int ranks, const locality *places, shim **opened);

#endif
