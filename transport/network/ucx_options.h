/* What UCX is opened for, and what it has to work with, without its headers. */
#ifndef TRANSPORT_NETWORK_UCX_OPTIONS_H
#define TRANSPORT_NETWORK_UCX_OPTIONS_H

#include "transport/network/interfaces.h"

typedef struct ucx_options {
    int peers;
    bool one_node; /* no peer is on another machine, so the network is left alone */
    bool tcp_only; /* no peer may use RDMA. All must agree, as it sets the size of packets */
    bool watchful; /* the owner sleeps between messages, and outlives its peers. It costs speed */
    bool never_blocks;   /* or a first send to a host that is cut off takes minutes */
    int connect_seconds; /* if set, connecting blocks, and fails within about so long */
    bool is_probe; /* it carries a few empty messages, and is closed before the program runs */
    bool no_single_copy; /* process_vm_readv is refused, which UCX before 1.16 does not test */
    bool no_rdma;        /* whatever devices there are, unless UCX_TLS is set */
} ucx_options;

/* Whether the node has an RDMA device that UCX's settings do not rule out. */
bool ucx_may_use_rdma(void);
/* Whether UCX learns when memory is unmapped, as a registration cache needs. Installs no hook. */
bool ucx_hears_of_unmaps(void);
/* Keeps TCP to these interfaces, in every context that libcoll opens from now on, and RDMA to
 * the ports nearest to this NUMA domain; unless UCX_NET_DEVICES is set. */
void ucx_keep_to(const interfaces *allowed, int numa);

#endif
