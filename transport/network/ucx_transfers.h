/* The state of the shim's UCX back end, and its records of the transfers under way. It is private
 * to ucx_shim.c and ucx_short_messages.c, which call these functions with the shim's lock held.
 * Records are reused, and are freed only when the shim closes. */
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
    struct packet *open_packet; /* the messages held for this peer, or NULL */
    bool lost;
    bool has_dropped; /* a message from this peer was dropped for lack of memory */
} ucx_peer;

/* The header of a short message. */
typedef struct envelope {
    uint64_t tag;
    uint32_t bytes;
    uint32_t receipt; /* the number that the receiver must send back, or 0 for none */
} envelope;

typedef enum transfer_kind { A_SEND, A_LONG_RECEIVE, A_SHORT_RECEIVE } transfer_kind;

/* The record of one send or receive. */
typedef struct transfer {
    match_entry match;             /* has a receive's tag. Must be first: pointers to it are cast */
    struct transfer *next, **link; /* in its batch's list; the spare list uses only `next` */
    /* Links all records, for freeing: an abandoned send may never return to the spare list. */
    struct transfer *next_made;
    struct transfer *next_to_send; /* in its packet, or among the receipts that are due */
    struct ucx_shim *owner;
    shim_batch *batch; /* NULL once completed or abandoned */
    void *request, *data;
    size_t bytes, *length; /* the arguments of a receive */
    envelope envelope;
    int peer;
    transfer_kind kind;
    /* A message with this receive's tag is waiting, but is short where the receive is long, or the
     * reverse. */
    bool is_suspect;
} transfer;

typedef struct ucx_shim {
    shim base;
    pthread_mutex_t lock; /* guards every use of the worker, and so the callbacks too */
    ucp_context_h context;
    ucp_worker_h worker; /* NULL once destroyed */
    ucp_address_t *address;
    size_t address_bytes;
    const char *addresses; /* for the peers whose own `address` is NULL */
    size_t address_stride;
    transfer *spare, *made;
    struct short_messages *shorts; /* NULL if all messages go by UCX's tags */
    struct marker *markers;
    ucp_datatype_t stream_type; /* 0 until it is created */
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

/* Adds a transfer to the batch. Do this before UCX sees it, since its callback may run at once. On
 * failure, fails the batch and returns NULL. */
transfer *transfer_begin(ucx_shim *ucx, shim_batch *batch, int peer, transfer_kind kind);
/* Reports the transfer's status to its batch, if it still has one, and removes it from the
 * batch. */
void transfer_report(transfer *entry, ucs_status_t status);
/* Like transfer_report, and then puts the record on the spare list. */
void transfer_end(transfer *entry, ucs_status_t status);
/* transfer_callback gives the parameters for a UCX call whose completion ends the transfer. Pass
 * what that call returns to transfer_track. */
ucp_request_param_t transfer_callback(transfer *entry);
void transfer_track(transfer *entry, ucs_status_ptr_t request);

#endif
