/* The shim's UCX back end. runtime/job/ opens it for the job's messages. The control channels of
 * the diagnosis and of collrun open it in watchful mode (see ucx_options.h). Opening is local: the
 * caller then exchanges the addresses, and must set a peer's address before sending to it. An
 * endpoint is created on first use. One mutex guards all transfers. */
#ifndef TRANSPORT_NETWORK_UCX_SHIM_H
#define TRANSPORT_NETWORK_UCX_SHIM_H

#include "transport/network/shim.h"
#include "transport/network/ucx_options.h"

coll_status ucx_shim_open(ucx_options options, shim **opened);
/* Returns this process's address, for its peers' ucx_shim_set_peer. It is valid until the shim is
 * closed. */
const void *ucx_shim_address(const shim *self, size_t *bytes);
/* Sets a peer's address. The address is not copied, so it must outlive the shim. */
void ucx_shim_set_peer(shim *self, int peer, const void *address);
/* Sets all peers' addresses, which lie `stride` bytes apart. They are not copied. */
void ucx_shim_set_peers(shim *self, const char *addresses, size_t stride);

/* Names memory that outlives the shim. It is registered once, on first use, even if UCX has no
 * registration cache. */
void ucx_shim_set_lasting_memory(shim *self, void *memory, size_t bytes);

/* ucx_shim_probe, ucx_shim_arm and ucx_shim_has_lost need a shim that was opened as watchful. */
/* Gives the tag and length of the oldest message that no receive has matched. Returns false if
 * there is none. */
bool ucx_shim_probe(shim *self, shim_tag *tag, size_t *bytes);
/* Returns a descriptor that becomes readable when the shim next needs progress, or -1 if it needs
 * progress now. */
int ucx_shim_arm(shim *self);
/* Whether the connection to a peer that was sent to has broken. */
bool ucx_shim_has_lost(const shim *self, int peer);

#endif
