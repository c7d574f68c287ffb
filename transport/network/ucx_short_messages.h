/* The UCX shim's protocol for messages of up to SHIM_LONGEST_SHORT bytes. Several for one peer may
 * share a *packet*. UCX would match a packet as one message, so they travel as active messages and
 * are matched here. Only ucx_shim.c calls this, with the shim's lock held once the shim is open. */
#ifndef TRANSPORT_NETWORK_UCX_SHORT_MESSAGES_H
#define TRANSPORT_NETWORK_UCX_SHORT_MESSAGES_H

#include "transport/network/ucx_transfers.h"

ucs_status_t short_messages_open(ucx_shim *ucx);
/* Frees the state. Call it only after the worker has been destroyed. */
void short_messages_close(ucx_shim *ucx);

/* Sends or holds a message. The transfer's peer must already have an endpoint. */
void short_message_send(transfer *entry, ucp_tag_t tag, const void *data, size_t bytes,
                        bool confirmed);
/* Posts a receive. The caller has set the transfer's tag, buffer and length. */
void short_message_receive(transfer *entry);
void short_message_cancel(transfer *receive, ucs_status_t why);
/* Whether an unexpected short message with this tag is waiting for its receive. */
bool short_message_has_come(ucx_shim *ucx, ucp_tag_t tag);

/* Sends the messages that are held. */
void short_messages_flush(ucx_shim *ucx);
/* Sends the receipts that are due. A *receipt* tells the sender of a confirmed message that it has
 * been received. Call this after the worker has made progress. */
void short_messages_confirm(ucx_shim *ucx);

#endif
