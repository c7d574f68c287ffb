#include "transport/network/ucx_shim.h"

#include "support/float_mode.h"
#include "transport/network/ucx_context.h"
#include "transport/network/ucx_log.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <ucp/api/ucp.h>

enum { TEAM_SHIFT = 44 };
/* How long a receive that cannot be cancelled may take to finish. */
#define ABANDON_SECONDS 1.0

typedef struct ucx_peer {
    const void *address;
    ucp_ep_h endpoint;
    bool lost;
} ucx_peer;

/* A send or receive that UCX did not finish at once. */
typedef struct transfer {
    struct transfer *next, **link; /* in its batch's list; next alone among the spare ones */
    struct transfer *next_made;    /* an abandoned send may never come back by itself */
    struct ucx_shim *owner;
    shim_batch *batch; /* NULL once abandoned */
    void *request;
    size_t bytes;
    int peer;
    bool receives;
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
    int source_shift;
    bool watchful, has_abandoned;
    ucx_peer peers[];
} ucx_shim;

/* From the top: the team, the source, the digest and the step. */
static ucp_tag_t tag_bits(const ucx_shim *ucx, shim_tag tag)
{
    ucp_tag_t below_source = ((ucp_tag_t)1 << ucx->source_shift) - 1;
    return (ucp_tag_t)tag.team << TEAM_SHIFT | (ucp_tag_t)tag.source << ucx->source_shift |
           ((tag.digest * SHIM_STEPS + tag.step) & below_source);
}

static shim_tag tag_of_bits(const ucx_shim *ucx, ucp_tag_t bits)
{
    ucp_tag_t below_team = bits % ((ucp_tag_t)1 << TEAM_SHIFT);
    return (shim_tag){.team = (uint32_t)(bits >> TEAM_SHIFT),
                      .source = (int)(below_team >> ucx->source_shift),
                      .digest = bits % ((ucp_tag_t)1 << ucx->source_shift) / SHIM_STEPS,
                      .step = bits % SHIM_STEPS};
}

static void record(shim_batch *batch, int peer, ucs_status_t status)
{
    if (status == UCS_OK || batch->failure)
        return;
    batch->failed_peer = peer;
    batch->failure = status == UCS_ERR_MESSAGE_TRUNCATED ? COLL_ERROR_MISMATCH
                     : status == UCS_ERR_NO_MEMORY       ? COLL_ERROR_MEMORY
                                                         : COLL_ERROR_PEER;
}

static void unlink_transfer(transfer *entry)
{
    *entry->link = entry->next;
    if (entry->next)
        entry->next->link = entry->link;
    shim_batch *batch = entry->batch;
    entry->batch = NULL;
    /* The last touch: the batch may be gone as soon as its owner sees this. */
    atomic_fetch_sub_explicit(&batch->pending, 1, memory_order_release);
}

static void on_done(void *request, ucs_status_t status, void *context)
{
    transfer *entry = context;
    if (entry->batch) {
        record(entry->batch, entry->peer, status);
        unlink_transfer(entry);
    }
    ucp_request_free(request);
    entry->next = entry->owner->spare;
    entry->owner->spare = entry;
}

static void on_received(void *request, ucs_status_t status, const ucp_tag_recv_info_t *info,
                        void *context)
{
    const transfer *entry = context;
    if (status == UCS_OK && info->length != entry->bytes)
        status = UCS_ERR_MESSAGE_TRUNCATED;
    on_done(request, status, context);
}

/* Enters a transfer in the batch before UCX sees it, since its callback may come at once. */
static transfer *begin(ucx_shim *ucx, shim_batch *batch, int peer)
{
    if (!ucx->worker) {
        record(batch, peer, UCS_ERR_CANCELED);
        return NULL;
    }
    transfer *entry = ucx->spare;
    if (entry) {
        ucx->spare = entry->next;
    } else if ((entry = malloc(sizeof *entry))) {
        entry->next_made = ucx->made;
        ucx->made = entry;
    } else {
        record(batch, peer, UCS_ERR_NO_MEMORY);
        return NULL;
    }
    *entry = (transfer){.next = batch->transfers,
                        .link = (transfer **)&batch->transfers,
                        .next_made = entry->next_made,
                        .owner = ucx,
                        .batch = batch,
                        .peer = peer};
    if (entry->next)
        entry->next->link = &entry->next;
    batch->transfers = entry;
    atomic_fetch_add_explicit(&batch->pending, 1, memory_order_relaxed);
    return entry;
}

static void track(transfer *entry, ucs_status_ptr_t request)
{
    if (UCS_PTR_IS_PTR(request)) {
        entry->request = request;
        return;
    }
    record(entry->batch, entry->peer, UCS_PTR_STATUS(request));
    unlink_transfer(entry);
    entry->next = entry->owner->spare;
    entry->owner->spare = entry;
}

static ucp_request_param_t calling_back(transfer *entry)
{
    return (ucp_request_param_t){.op_attr_mask =
                                     UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA,
                                 .cb.send = on_done,
                                 .user_data = entry};
}

static void on_lost(void *peer, ucp_ep_h endpoint, ucs_status_t status)
{
    (void)endpoint;
    (void)status;
    ((ucx_peer *)peer)->lost = true;
}

static ucs_status_t connect_to(ucx_shim *ucx, ucx_peer *peer)
{
    if (peer->endpoint || !ucx->worker)
        return UCS_OK;
    ucp_ep_params_t wanted = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                              .address = peer->address
                                             ? peer->address
                                             : ucx->addresses + (size_t)(peer - ucx->peers) *
                                                                    ucx->address_stride};
    if (ucx->watchful) {
        wanted.field_mask |= UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE | UCP_EP_PARAM_FIELD_ERR_HANDLER;
        wanted.err_mode = UCP_ERR_HANDLING_MODE_PEER;
        wanted.err_handler = (ucp_err_handler_t){on_lost, peer};
    }
    /* UCX rates its transports in floating point, with infinities. */
    float_mode programs = float_mode_reset();
    ucs_status_t status = ucp_ep_create(ucx->worker, &wanted, &peer->endpoint);
    float_mode_restore(&programs);
    return status;
}

static void ucx_send(shim *self, shim_batch *batch, int peer, shim_tag tag, const void *data,
                     size_t bytes, bool confirmed)
{
    ucx_shim *ucx = (ucx_shim *)self;
    pthread_mutex_lock(&ucx->lock);
    ucs_status_t status = connect_to(ucx, &ucx->peers[peer]);
    record(batch, peer, status);
    transfer *entry = status == UCS_OK ? begin(ucx, batch, peer) : NULL;
    if (entry) {
        ucp_request_param_t how = calling_back(entry);
        track(entry, (confirmed ? ucp_tag_send_sync_nbx : ucp_tag_send_nbx)(
                         ucx->peers[peer].endpoint, data, bytes, tag_bits(ucx, tag), &how));
    }
    pthread_mutex_unlock(&ucx->lock);
}

static void ucx_receive(shim *self, shim_batch *batch, shim_tag tag, void *data, size_t bytes)
{
    ucx_shim *ucx = (ucx_shim *)self;
    pthread_mutex_lock(&ucx->lock);
    transfer *entry = begin(ucx, batch, tag.source);
    if (entry) {
        entry->bytes = bytes;
        entry->receives = true;
        ucp_request_param_t how = calling_back(entry);
        how.cb.recv = on_received;
        /* The callback alone tells the length in every version of UCX. */
        how.op_attr_mask |= UCP_OP_ATTR_FLAG_NO_IMM_CMPL;
        track(entry,
              ucp_tag_recv_nbx(ucx->worker, data, bytes, tag_bits(ucx, tag), ~(ucp_tag_t)0, &how));
    }
    pthread_mutex_unlock(&ucx->lock);
}

static bool ucx_progress(shim *self, shim_batch *batch)
{
    (void)batch;
    ucx_shim *ucx = (ucx_shim *)self;
    pthread_mutex_lock(&ucx->lock);
    unsigned events = ucx->worker ? ucp_worker_progress(ucx->worker) : 0;
    pthread_mutex_unlock(&ucx->lock);
    return events > 0;
}

static int ucx_probe(shim *self, shim_tag tag)
{
    ucx_shim *ucx = (ucx_shim *)self;
    ucp_tag_t source = ((ucp_tag_t)1 << TEAM_SHIFT) - ((ucp_tag_t)1 << ucx->source_shift);
    ucp_tag_recv_info_t found;
    pthread_mutex_lock(&ucx->lock);
    bool waiting =
        ucx->worker && ucp_tag_probe_nb(ucx->worker, tag_bits(ucx, tag), ~source, false, &found);
    pthread_mutex_unlock(&ucx->lock);
    return waiting ? tag_of_bits(ucx, found.sender_tag).source : -1;
}

static int ucx_awaited_peers(shim *self, shim_batch *batch, int *peers, int most)
{
    ucx_shim *ucx = (ucx_shim *)self;
    int count = 0;
    pthread_mutex_lock(&ucx->lock);
    for (const transfer *entry = batch->transfers; entry && count < most; entry = entry->next)
        peers[count++] = entry->peer;
    pthread_mutex_unlock(&ucx->lock);
    return count;
}

/* After a failed call, UCX would list on stdout each message and request that was left over. */
static void destroy_worker(ucx_shim *ucx)
{
    if (ucx->address)
        ucp_worker_release_address(ucx->worker, ucx->address);
    ucp_tag_recv_info_t unmatched;
    bool has_leftovers =
        ucx->has_abandoned || ucp_tag_probe_nb(ucx->worker, 0, 0, false, &unmatched);
    if (has_leftovers)
        ucx_log_hold();
    ucp_worker_destroy(ucx->worker);
    if (has_leftovers)
        ucx_log_release();
    ucx->address = NULL;
    ucx->worker = NULL;
}

/* Ends all transfers for good, and fails their batches. */
static void halt(ucx_shim *ucx)
{
    for (transfer *entry = ucx->made; entry; entry = entry->next_made) {
        if (entry->batch) {
            record(entry->batch, entry->peer, UCS_ERR_CANCELED);
            unlink_transfer(entry);
        }
    }
    destroy_worker(ucx);
}

/* UCX cannot cancel a receive that has met its message. Such a one must finish, or else all stop.
 */
static void ucx_abandon(shim *self, shim_batch *batch)
{
    ucx_shim *ucx = (ucx_shim *)self;
    pthread_mutex_lock(&ucx->lock);
    ucx->has_abandoned = true;
    for (transfer *entry = batch->transfers, *next; entry; entry = next) {
        next = entry->next;
        if (entry->receives)
            ucp_request_cancel(ucx->worker, entry->request);
        else
            unlink_transfer(entry);
    }
    for (double until = seconds_now() + ABANDON_SECONDS; batch->transfers;) {
        if (!ucp_worker_progress(ucx->worker) && seconds_now() > until)
            halt(ucx);
    }
    pthread_mutex_unlock(&ucx->lock);
}

bool ucx_shim_probe(shim *self, shim_tag *tag, size_t *bytes)
{
    ucx_shim *ucx = (ucx_shim *)self;
    ucp_tag_recv_info_t found;
    pthread_mutex_lock(&ucx->lock);
    bool waiting = ucp_tag_probe_nb(ucx->worker, 0, 0, false, &found);
    pthread_mutex_unlock(&ucx->lock);
    if (waiting) {
        *tag = tag_of_bits(ucx, found.sender_tag);
        *bytes = found.length;
    }
    return waiting;
}

int ucx_shim_arm(shim *self)
{
    ucx_shim *ucx = (ucx_shim *)self;
    int alarm;
    pthread_mutex_lock(&ucx->lock);
    bool idle =
        ucp_worker_get_efd(ucx->worker, &alarm) == UCS_OK && ucp_worker_arm(ucx->worker) == UCS_OK;
    pthread_mutex_unlock(&ucx->lock);
    return idle ? alarm : -1;
}

bool ucx_shim_has_lost(const shim *self, int peer)
{
    return ((const ucx_shim *)self)->peers[peer].lost;
}

static void ucx_close(shim *self)
{
    ucx_shim *ucx = (ucx_shim *)self;
    if (ucx->worker)
        destroy_worker(ucx);
    if (ucx->context)
        ucp_cleanup(ucx->context);
    for (transfer *entry; (entry = ucx->made); free(entry))
        ucx->made = entry->next_made;
    pthread_mutex_destroy(&ucx->lock);
    free(ucx);
}

coll_status ucx_shim_open(ucx_options options, shim **opened)
{
    ucx_shim *ucx = calloc(1, sizeof *ucx + (size_t)options.peers * sizeof(ucx_peer));
    if (!ucx)
        return fail_for_memory();
    ucx->base = (shim){.send = ucx_send,
                       .receive = ucx_receive,
                       .progress = ucx_progress,
                       .probe = ucx_probe,
                       .awaited_peers = ucx_awaited_peers,
                       .abandon = ucx_abandon,
                       .close = ucx_close,
                       .name = "ucx",
                       .teams = SHIM_TEAMS - 1};
    /* A small job leaves more bits to the digest. A watchful owner numbers its sources itself. */
    ucx->source_shift = TEAM_SHIFT;
    while (1 << (TEAM_SHIFT - ucx->source_shift) < (options.watchful ? SHIM_RANKS : options.peers))
        ucx->source_shift--;
    ucx->watchful = options.watchful;
    pthread_mutex_init(&ucx->lock, NULL);
    ucp_worker_params_t worker = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                  .thread_mode = UCS_THREAD_MODE_SERIALIZED};
    ucs_status_t status = ucx_context_open(options, &ucx->context);
    if (status == UCS_OK)
        status = ucp_worker_create(ucx->context, &worker, &ucx->worker);
    if (status == UCS_OK)
        status = ucp_worker_get_address(ucx->worker, &ucx->address, &ucx->address_bytes);
    if (status != UCS_OK) {
        ucx_close(&ucx->base);
        return fail(COLL_ERROR_SYSTEM, "UCX does not start: %s. Check UCX_TLS and UCX_NET_DEVICES",
                    ucs_status_string(status));
    }
    *opened = &ucx->base;
    return COLL_OK;
}

const void *ucx_shim_address(const shim *self, size_t *bytes)
{
    const ucx_shim *ucx = (const ucx_shim *)self;
    *bytes = ucx->address_bytes;
    return ucx->address;
}

void ucx_shim_set_peer(shim *self, int peer, const void *address)
{
    ((ucx_shim *)self)->peers[peer].address = address;
}

void ucx_shim_set_peers(shim *self, const char *addresses, size_t stride)
{
    ((ucx_shim *)self)->addresses = addresses;
    ((ucx_shim *)self)->address_stride = stride;
}
