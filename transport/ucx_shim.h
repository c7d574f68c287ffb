/* The shim's UCX back end. An endpoint is made when a peer is first sent to. */
#ifndef TRANSPORT_UCX_SHIM_H
#define TRANSPORT_UCX_SHIM_H

#include "transport/shim.h"

typedef struct ucx_options {
    int peers;
    bool one_node; /* no peer is on another machine, so the network is left alone */
    bool tcp_only; /* no peer sees an RDMA device. All must agree, as it sets the size of packets */
    bool watchful; /* the owner sleeps between messages, and outlives its peers. It costs speed */
    bool never_blocks; /* or a first send to a host that is cut off takes minutes */
} ucx_options;

bool ucx_sees_rdma(void);
coll_status ucx_shim_open(ucx_options options, shim **opened);
/* This process's address, for the others' ucx_shim_set_peer. It lives as long as the shim. */
const void *ucx_shim_address(const shim *self, size_t *bytes);
/* The address is not copied. */
void ucx_shim_set_peer(shim *self, int peer, const void *address);
/* The tag and length of the oldest message that no receive has claimed, if there is one. */
bool ucx_shim_probe(shim *self, shim_tag *tag, size_t *bytes);

/* These two need a watchful shim. */
/* A descriptor that turns readable when progress is next due, or -1 if it is due now. */
int ucx_shim_arm(shim *self);
/* Whether the connection to a peer that was sent to has broken. */
bool ucx_shim_has_lost(const shim *self, int peer);

#endif
