/* Short messages, which may share a packet. UCX would match a packet as one message, so they travel
 * as active messages, and are matched here. All of it is under the shim's lock. */
#ifndef TRANSPORT_NETWORK_UCX_SHORT_MESSAGES_H
#define TRANSPORT_NETWORK_UCX_SHORT_MESSAGES_H

#include "transport/network/ucx_transfers.h"

ucs_status_t short_messages_open(ucx_shim *ucx);
/* Once the worker is gone. */
void short_messages_close(ucx_shim *ucx);

/* To a peer that has an endpoint. */
void short_message_send(transfer *entry, ucp_tag_t tag, const void *data, size_t bytes,
                        bool confirmed);
/* The transfer has its tag, its buffer and its length. */
void short_message_receive(transfer *entry);
void short_message_cancel(transfer *receive, ucs_status_t why);
/* Whether one with this tag waits for its receive. */
bool short_message_has_come(ucx_shim *ucx, ucp_tag_t tag);

/* Sends the messages that are held. */
void short_messages_flush(ucx_shim *ucx);
/* Sends the receipts that the worker's progress has made due. */
void short_messages_confirm(ucx_shim *ucx);

#endif
