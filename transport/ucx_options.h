/* What UCX is opened for, without its headers. */
#ifndef TRANSPORT_UCX_OPTIONS_H
#define TRANSPORT_UCX_OPTIONS_H

#include <stdbool.h>

typedef struct ucx_options {
    int peers;
    bool one_node; /* no peer is on another machine, so the network is left alone */
    bool tcp_only; /* no peer sees an RDMA device. All must agree, as it sets the size of packets */
    bool watchful; /* the owner sleeps between messages, and outlives its peers. It costs speed */
    bool never_blocks; /* or a first send to a host that is cut off takes minutes */
} ucx_options;

bool ucx_sees_rdma(void);

#endif
