/* Tries whether UCX reaches a few peers. It has a context of its own, so that the shim's needs
 * neither time limits nor error handling, which costs speed. There is one probe at a time. */
#ifndef TRANSPORT_NETWORK_UCX_PROBE_H
#define TRANSPORT_NETWORK_UCX_PROBE_H

#include "support/status.h"
#include "topology/link.h"
#include "transport/network/ucx_options.h"

enum { PROBE_TARGETS = 2 };

/* Set connect_seconds: unless connecting blocks, UCX does not report a failure of the further lanes
 * that only long messages take. The address lives until ucx_probe_close, which is due after a
 * failure too. */
coll_status ucx_probe_open(ucx_options options, const void **address, size_t *bytes);
/* Begins to try a peer. Targets are numbered from 0, in the order of these calls. */
void ucx_probe_add_target(const void *address);

typedef struct probe_state {
    bool moved;
    int sources_done;    /* peers that have tried this one, and need no more answers */
    int unreached;       /* a target that has failed, or else one that has not answered; or -1 */
    const char *failure; /* UCX's reason, if that target has failed */
} probe_state;

probe_state ucx_probe_progress(void);
/* The link to the first target, once that is reached. */
void ucx_probe_describe(network_link *link);
/* Only once no peer is probing any more. */
void ucx_probe_close(void);

#endif
