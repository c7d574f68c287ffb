/* The shim's UCX back end. An endpoint is made when a peer is first sent to. */
#ifndef TRANSPORT_NETWORK_UCX_SHIM_H
#define TRANSPORT_NETWORK_UCX_SHIM_H

#include "transport/network/shim.h"
#include "transport/network/ucx_options.h"

coll_status ucx_shim_open(ucx_options options, shim **opened);
/* This process's address, for the others' ucx_shim_set_peer. It lives as long as the shim. */
const void *ucx_shim_address(const shim *self, size_t *bytes);
/* The address is not copied. */
void ucx_shim_set_peer(shim *self, int peer, const void *address);
/* The same for all peers at once. */
void ucx_shim_set_peers(shim *self, const char *addresses, size_t stride);

/* Memory that outlasts the shim. It is registered once, also where UCX keeps no cache. */
void ucx_shim_set_lasting_memory(shim *self, void *memory, size_t bytes);

/* These three need a watchful shim. */
/* The tag and length of the oldest message that no receive has claimed, if there is one. */
bool ucx_shim_probe(shim *self, shim_tag *tag, size_t *bytes);
/* A descriptor that turns readable when progress is next due, or -1 if it is due now. */
int ucx_shim_arm(shim *self);
/* Whether the connection to a peer that was sent to has broken. */
bool ucx_shim_has_lost(const shim *self, int peer);

#endif
