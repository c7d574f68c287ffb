/* The state of the shim's UCX back end, and its record of the transfers that are under way. All of
 * it is under the shim's lock. */
#ifndef TRANSPORT_NETWORK_UCX_TRANSFERS_H
#define TRANSPORT_NETWORK_UCX_TRANSFERS_H

#include "transport/network/matching.h"
#include "transport/network/shim.h"

#include <pthread.h>

#include <ucp/api/ucp.h>

enum { TEAM_SHIFT = 44 };

typedef struct ucx_peer {
    const void *address;
    ucp_ep_h endpoint;
    struct packet *open_packet; /* with the messages that are held for it, or NULL */
    bool lost;
    bool has_dropped; /* one of its messages came when there was no memory for it */
} ucx_peer;

/* What goes before a short message. */
typedef struct envelope {
    uint64_t tag;
    uint32_t bytes;
    uint32_t receipt; /* 0, or the number under which its sender awaits a confirmation */
} envelope;

typedef enum transfer_kind { A_SEND, A_LONG_RECEIVE, A_SHORT_RECEIVE } transfer_kind;

/* A send or receive that did not finish at once. */
typedef struct transfer {
    match_entry match; /* first, so that either pointer leads to the other. A receive's tag */
    struct transfer *next, **link; /* in its batch's list; next alone among the spare ones */
    struct transfer *next_made;    /* an abandoned send may never come back by itself */
    struct transfer *next_to_send; /* in its packet, or among the receipts that are due */
    struct ucx_shim *owner;
    shim_batch *batch; /* NULL once abandoned */
    void *request, *data;
    size_t bytes, *length; /* of a receive, as the shim was given them */
    envelope envelope;
    int peer;
    transfer_kind kind;
    bool is_suspect; /* its message seems to have come with a length of the other kind */
} transfer;

typedef struct ucx_shim {
    shim base;
    pthread_mutex_t lock; /* around every use of the worker, and so around the callbacks */
    ucp_context_h context;
    ucp_worker_h worker; /* NULL once halted */
    ucp_address_t *address;
    size_t address_bytes;
    const char *addresses; /* of the peers that have none of their own set */
    size_t address_stride;
    transfer *spare, *made;
    struct short_messages *shorts; /* NULL if all messages go by UCX's tags */
    ucp_datatype_t stream_type;    /* 0 until it is made */
    struct {
        char *memory;
        size_t bytes;     /* 0 if there is none, or if it cannot be registered */
        ucp_mem_h handle; /* NULL until a long message first needs it */
    } lasting;
    int source_shift;
    bool watchful, has_abandoned;
    ucx_peer peers[];
} ucx_shim;

static inline int source_of(const ucx_shim *ucx, ucp_tag_t bits)
{
    return (int)(bits % ((ucp_tag_t)1 << TEAM_SHIFT) >> ucx->source_shift);
}

void batch_fail(shim_batch *batch, int peer, ucs_status_t status);
/* Makes the peer's endpoint, unless it has one. */
ucs_status_t peer_connect(ucx_shim *ucx, int rank);

/* Enters a transfer in the batch before UCX sees it, since its callback may come at once. Returns
 * NULL if it has failed the batch instead. */
transfer *transfer_begin(ucx_shim *ucx, shim_batch *batch, int peer, transfer_kind kind);
/* Takes it out of its batch, if it is in one. */
void transfer_report(transfer *entry, ucs_status_t status);
/* The same, and it is spare afterwards. */
void transfer_end(transfer *entry, ucs_status_t status);
/* For a call of UCX's that shall end the transfer. transfer_track takes what that returns. */
ucp_request_param_t transfer_callback(transfer *entry);
void transfer_track(transfer *entry, ucs_status_ptr_t request);

#endif
