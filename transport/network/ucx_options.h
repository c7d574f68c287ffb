/* The options with which libcoll opens UCX, and queries about what UCX can use on this node. This
 * header includes none of UCX's, so that runtime/job/ can use it. All calls are local. ucx_keep_to
 * changes process-wide state without a lock, so call it before UCX is opened. */
#ifndef TRANSPORT_NETWORK_UCX_OPTIONS_H
#define TRANSPORT_NETWORK_UCX_OPTIONS_H

#include "transport/network/interfaces.h"

typedef struct ucx_options {
    int peers;
    bool one_node; /* no peer is on another machine, so the network is left alone */
    /* No peer may use RDMA. All ranks must agree on this, since it sets the size of TCP
     * segments. */
    bool tcp_only;
    /* The shim's owner can sleep until a message arrives, and survives the loss of a peer. This
     * mode is slower, and is for control channels. */
    bool watchful;
    /* Connect without blocking. Otherwise the first send to an unreachable host blocks for
     * minutes. */
    bool never_blocks;
    int connect_seconds; /* If set, connecting blocks, and fails after about this many seconds. */
    /* The context is for ucx_probe.h: it carries a few empty messages, and is closed before the
     * program runs. */
    bool is_probe;
    bool no_single_copy; /* process_vm_readv is refused, which UCX before 1.16 does not test */
    bool no_rdma;        /* do not use RDMA devices; ignored if UCX_TLS is set */
} ucx_options;

/* Whether the node has an RDMA device that UCX's settings do not rule out. */
bool ucx_may_use_rdma(void);
/* Whether UCX learns when memory is unmapped, as a registration cache needs. Installs no hook. */
bool ucx_hears_of_unmaps(void);
/* Restricts every context that libcoll opens from now on to these IP interfaces, and to the RDMA
 * ports nearest to this NUMA domain. It has no effect if UCX_NET_DEVICES is set. */
void ucx_keep_to(const interfaces *allowed, int numa);

#endif
