#include "transport/network/ucx_transfers.h"

#include "support/system/float_mode.h"

#include <stdlib.h>

void batch_fail(shim_batch *batch, int peer, ucs_status_t status)
{
    shim_batch_note(batch, peer,
                    status == UCS_ERR_MESSAGE_TRUNCATED ? COLL_ERROR_MISMATCH
                    : status == UCS_ERR_NO_MEMORY       ? COLL_ERROR_MEMORY
                                                        : COLL_ERROR_PEER);
}

static void on_lost(void *peer, ucp_ep_h endpoint, ucs_status_t status)
{
    (void)endpoint;
    (void)status;
    ((ucx_peer *)peer)->lost = true;
}

ucs_status_t peer_connect(ucx_shim *ucx, int rank)
{
    ucx_peer *peer = &ucx->peers[rank];
    if (peer->endpoint || !ucx->worker)
        return UCS_OK;
    ucp_ep_params_t wanted = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                              .address = peer->address
                                             ? peer->address
                                             : ucx->addresses + (size_t)rank * ucx->address_stride};
    if (ucx->watchful) {
        wanted.field_mask |= UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE | UCP_EP_PARAM_FIELD_ERR_HANDLER;
        wanted.err_mode = UCP_ERR_HANDLING_MODE_PEER;
        wanted.err_handler = (ucp_err_handler_t){on_lost, peer};
    }
    /* UCX scores its transports in floating point, with infinities, which must not trigger the
     * program's traps. */
    float_mode programs = float_mode_reset();
    ucs_status_t status = ucp_ep_create(ucx->worker, &wanted, &peer->endpoint);
    float_mode_restore(&programs);
    return status;
}

/* Only the lock's holder changes the count, so it needs no atomic addition. */
static void add_pending(shim_batch *batch, int change)
{
    atomic_store_explicit(&batch->pending,
                          atomic_load_explicit(&batch->pending, memory_order_relaxed) + change,
                          memory_order_release);
}

transfer *transfer_begin(ucx_shim *ucx, shim_batch *batch, int peer, transfer_kind kind)
{
    if (!ucx->worker) {
        batch_fail(batch, peer, UCS_ERR_CANCELED);
        return NULL;
    }
    transfer *entry = ucx->spare;
    if (entry) {
        ucx->spare = entry->next;
    } else if ((entry = malloc(sizeof *entry))) {
        entry->owner = ucx;
        entry->next_made = ucx->made;
        ucx->made = entry;
    } else {
        batch_fail(batch, peer, UCS_ERR_NO_MEMORY);
        return NULL;
    }
    entry->batch = batch;
    entry->peer = peer;
    entry->kind = kind;
    entry->is_suspect = false;
    entry->link = (transfer **)&batch->transfers;
    if ((entry->next = batch->transfers))
        entry->next->link = &entry->next;
    batch->transfers = entry;
    add_pending(batch, 1);
    return entry;
}

void transfer_report(transfer *entry, ucs_status_t status)
{
    shim_batch *batch = entry->batch;
    if (!batch)
        return;
    if (status != UCS_OK)
        batch_fail(batch, entry->peer, status);
    *entry->link = entry->next;
    if (entry->next)
        entry->next->link = entry->link;
    entry->batch = NULL;
    /* This must come last: the batch may be freed as soon as its owner sees the count reach 0. */
    add_pending(batch, -1);
}

void transfer_end(transfer *entry, ucs_status_t status)
{
    transfer_report(entry, status);
    entry->next = entry->owner->spare;
    entry->owner->spare = entry;
}

static void on_done(void *request, ucs_status_t status, void *entry)
{
    ucp_request_free(request);
    transfer_end(entry, status);
}

ucp_request_param_t transfer_callback(transfer *entry)
{
    return (ucp_request_param_t){.op_attr_mask =
                                     UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA,
                                 .cb.send = on_done,
                                 .user_data = entry};
}

void transfer_track(transfer *entry, ucs_status_ptr_t request)
{
    if (UCS_PTR_IS_PTR(request))
        entry->request = request;
    else
        transfer_end(entry, UCS_PTR_STATUS(request));
}
