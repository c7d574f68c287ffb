/* The probe tests whether UCX can reach a few peers, while it answers the peers that test this
 * rank. runtime/job/reachability.c runs it when a job starts. It has a UCX context of its own, so
 * that the shim's context needs neither time limits nor error handling, which are slow. A process
 * has one probe at a time, used by one thread. */
#ifndef TRANSPORT_NETWORK_UCX_PROBE_H
#define TRANSPORT_NETWORK_UCX_PROBE_H

#include "support/status.h"
#include "topology/link.h"
#include "transport/network/ucx_options.h"

enum { PROBE_TARGETS = 2 };

/* Opens the probe, and gives its address. The caller must set options.connect_seconds: unless
 * connecting blocks, UCX reports no failure of the extra lanes that only long messages use. The
 * address is valid until ucx_probe_close, which must be called even if this fails. */
coll_status ucx_probe_open(ucx_options options, const void **address, size_t *bytes);
/* Starts to test a peer. Targets are numbered from 0, in the order of these calls. */
void ucx_probe_add_target(const void *address);

typedef struct probe_state {
    bool moved;
    int sources_done;    /* peers that have finished testing this rank */
    int unreached;       /* a target that has failed, or else one that has not answered; or -1 */
    const char *failure; /* UCX's reason, if that target has failed */
} probe_state;

probe_state ucx_probe_progress(void);
/* Describes the link to the first target. Call it only once that target has been reached. */
void ucx_probe_describe(network_link *link);
/* Closes the probe. Call it only when no peer is still probing, since peers need its answers. */
void ucx_probe_close(void);

#endif
