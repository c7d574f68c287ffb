#include "transport/network/ucx_shim.h"

#include "transport/network/markers.h"
#include "transport/network/ucx_context.h"
#include "transport/network/ucx_log.h"
#include "transport/network/ucx_short_messages.h"
#include "transport/network/ucx_streams.h"

#include <stdlib.h>
#include <string.h>

/* How long a receive that cannot be cancelled may take to finish. */
#define ABANDON_SECONDS 1.0

/* Packs a tag into UCX's 64 bits. From the highest bits down: team, source, digest and step. */
static ucp_tag_t tag_bits(const ucx_shim *ucx, shim_tag tag)
{
    ucp_tag_t below_source = ((ucp_tag_t)1 << ucx->source_shift) - 1;
    return (ucp_tag_t)tag.team << TEAM_SHIFT | (ucp_tag_t)tag.source << ucx->source_shift |
           ((tag.digest * SHIM_STEPS + tag.step) & below_source);
}

static shim_tag tag_of_bits(const ucx_shim *ucx, ucp_tag_t bits)
{
    return (shim_tag){.team = (uint32_t)(bits >> TEAM_SHIFT),
                      .source = source_of(ucx, bits),
                      .digest = bits % ((ucp_tag_t)1 << ucx->source_shift) / SHIM_STEPS,
                      .step = bits % SHIM_STEPS};
}

/* Whether a message goes by ucx_short_messages.h. The sender and the receiver must get the same
 * answer. Control messages always use UCX's tags, so that a probe can find them. */
static bool is_short(const ucx_shim *ucx, shim_tag tag, size_t bytes)
{
    return bytes <= SHIM_LONGEST_SHORT && !tag.is_of_any_length && ucx->shorts &&
           tag.team != ucx->base.teams;
}

/* What a message carries: `data` is a buffer, or a shim_stream if is_stream is set. */
typedef struct payload {
    void *data;
    size_t bytes;
    bool is_stream;
} payload;

static bool lies_in_registered_memory(ucx_shim *ucx, payload message)
{
    size_t offset = (uintptr_t)message.data - (uintptr_t)ucx->lasting.memory;
    if (offset >= ucx->lasting.bytes || message.bytes > ucx->lasting.bytes - offset)
        return false;
    ucp_mem_map_params_t all = {.field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS |
                                              UCP_MEM_MAP_PARAM_FIELD_LENGTH,
                                .address = ucx->lasting.memory,
                                .length = ucx->lasting.bytes};
    if (!ucx->lasting.handle && ucp_mem_map(ucx->context, &all, &ucx->lasting.handle) != UCS_OK) {
        ucx->lasting.handle = NULL;
        ucx->lasting.bytes = 0;
    }
    return ucx->lasting.handle;
}

/* Sets the payload's datatype or memory handle in `how`. Returns the count to pass to UCX. */
static size_t describe(ucx_shim *ucx, payload message, ucp_request_param_t *how)
{
    if (!message.is_stream && lies_in_registered_memory(ucx, message)) {
        how->op_attr_mask |= UCP_OP_ATTR_FIELD_MEMH;
        how->memh = ucx->lasting.handle;
    }
    if (!message.is_stream)
        return message.bytes;
    how->op_attr_mask |= UCP_OP_ATTR_FIELD_DATATYPE;
    how->datatype = ucx->stream_type;
    return 1;
}

static void send_long(transfer *entry, ucp_tag_t tag, payload message, bool confirmed)
{
    ucx_shim *ucx = entry->owner;
    const ucx_peer *peer = &ucx->peers[entry->peer];
    if (peer->open_packet)
        short_messages_flush(ucx);
    ucp_request_param_t how = transfer_callback(entry);
    size_t count = describe(ucx, message, &how);
    ucx->base.packets_sent++;
    transfer_track(entry, (confirmed ? ucp_tag_send_sync_nbx : ucp_tag_send_nbx)(
                              peer->endpoint, message.data, count, tag, &how));
}

static bool poll_worker(ucx_shim *ucx)
{
    bool moved = shim_holds_messages(&ucx->base);
    if (moved)
        short_messages_flush(ucx);
    if (!ucx->worker || !ucp_worker_progress(ucx->worker))
        return moved;
    if (ucx->shorts)
        short_messages_confirm(ucx);
    return true;
}

static void start_send(ucx_shim *ucx, shim_batch *batch, int peer, shim_tag tag, payload message,
                       bool confirmed)
{
    ucs_status_t status = ucx->peers[peer].endpoint ? UCS_OK : peer_connect(ucx, peer);
    if (status != UCS_OK)
        batch_fail(batch, peer, status);
    transfer *entry = status == UCS_OK ? transfer_begin(ucx, batch, peer, A_SEND) : NULL;
    if (entry && is_short(ucx, tag, message.bytes))
        short_message_send(entry, tag_bits(ucx, tag), message.data, message.bytes, confirmed);
    else if (entry)
        send_long(entry, tag_bits(ucx, tag), message, confirmed);
}

/* Returns false if the message cannot go as a marker (markers.h). */
static bool send_as_marker(ucx_shim *ucx, shim_batch *batch, int peer, shim_tag tag,
                           payload message)
{
    if (message.is_stream || message.bytes > LONGEST_BUFFERED_BY_HOSTS)
        return false;
    for (int polls = 0; polls < POLLS_FOR_MARKERS && markers_are_under_way(ucx->markers); polls++)
        poll_worker(ucx);
    marker *copy = marker_add(&ucx->markers, peer, tag.team, message.data, message.bytes);
    if (!copy)
        return false;
    start_send(ucx, &copy->batch, peer, tag, (payload){copy->data, message.bytes}, true);
    poll_worker(ucx);
    shim_batch_note(batch, peer, copy->batch.failure);
    return true;
}

static void send_payload(ucx_shim *ucx, shim_batch *batch, int peer, shim_tag tag, payload message,
                         bool confirmed)
{
    pthread_mutex_lock(&ucx->lock);
    if (!confirmed || !send_as_marker(ucx, batch, peer, tag, message))
        start_send(ucx, batch, peer, tag, message, confirmed);
    pthread_mutex_unlock(&ucx->lock);
}

static void ucx_send(shim *self, shim_batch *batch, int peer, shim_tag tag, const void *data,
                     size_t bytes, bool confirmed)
{
    send_payload((ucx_shim *)self, batch, peer, tag, (payload){(void *)data, bytes}, confirmed);
}

static void ucx_send_stream(shim *self, shim_batch *batch, int peer, shim_tag tag,
                            shim_stream *data, bool confirmed)
{
    send_payload((ucx_shim *)self, batch, peer, tag, (payload){data, data->bytes, true}, confirmed);
}

static void on_received(void *request, ucs_status_t status, const ucp_tag_recv_info_t *info,
                        void *context)
{
    transfer *entry = context;
    if (status == UCS_OK
            ? entry->batch && !shim_accepts_length(info->length, entry->bytes, entry->length)
            : status == UCS_ERR_CANCELED && entry->is_suspect)
        status = UCS_ERR_MESSAGE_TRUNCATED;
    ucp_request_free(request);
    transfer_end(entry, status);
}

static void receive_long(transfer *entry, payload message)
{
    ucp_request_param_t how = transfer_callback(entry);
    size_t count = describe(entry->owner, message, &how);
    how.cb.recv = on_received;
    /* Force the callback: only it reports the received length in every version of UCX. */
    how.op_attr_mask |= UCP_OP_ATTR_FLAG_NO_IMM_CMPL;
    transfer_track(entry, ucp_tag_recv_nbx(entry->owner->worker, message.data, count,
                                           entry->match.tag, ~(ucp_tag_t)0, &how));
}

static void receive_payload(ucx_shim *ucx, shim_batch *batch, shim_tag tag, payload message,
                            size_t *length)
{
    transfer_kind kind = is_short(ucx, tag, message.bytes) ? A_SHORT_RECEIVE : A_LONG_RECEIVE;
    pthread_mutex_lock(&ucx->lock);
    transfer *entry = transfer_begin(ucx, batch, tag.source, kind);
    if (entry) {
        entry->match.tag = tag_bits(ucx, tag);
        entry->data = message.data;
        entry->bytes = message.bytes;
        entry->length = length;
        if (kind == A_SHORT_RECEIVE)
            short_message_receive(entry);
        else
            receive_long(entry, message);
    }
    pthread_mutex_unlock(&ucx->lock);
}

static void ucx_receive(shim *self, shim_batch *batch, shim_tag tag, void *data, size_t bytes,
                        size_t *length)
{
    receive_payload((ucx_shim *)self, batch, tag, (payload){data, bytes}, length);
}

static void ucx_receive_stream(shim *self, shim_batch *batch, shim_tag tag, shim_stream *data,
                               size_t *length)
{
    receive_payload((ucx_shim *)self, batch, tag, (payload){data, data->bytes, true}, length);
}

static void ucx_flush(shim *self)
{
    ucx_shim *ucx = (ucx_shim *)self;
    pthread_mutex_lock(&ucx->lock);
    short_messages_flush(ucx);
    pthread_mutex_unlock(&ucx->lock);
}

static bool ucx_progress(shim *self, shim_batch *batch)
{
    (void)batch;
    ucx_shim *ucx = (ucx_shim *)self;
    pthread_mutex_lock(&ucx->lock);
    bool moved = poll_worker(ucx);
    pthread_mutex_unlock(&ucx->lock);
    return moved;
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

static void cancel_receive(transfer *entry, ucs_status_t why)
{
    if (entry->kind == A_LONG_RECEIVE)
        ucp_request_cancel(entry->owner->worker, entry->request);
    else
        short_message_cancel(entry, why);
}

static bool has_message_of_other_kind(const transfer *entry)
{
    ucp_tag_recv_info_t found;
    if (entry->kind == A_SHORT_RECEIVE)
        return ucp_tag_probe_nb(entry->owner->worker, entry->match.tag, ~(ucp_tag_t)0, false,
                                &found);
    return entry->kind == A_LONG_RECEIVE && short_message_has_come(entry->owner, entry->match.tag);
}

/* Short and long messages use different protocols, so a message never matches a receive of the
 * other kind. A receive is taken to have the wrong length if a message of the other kind waits
 * under its tag in two checks in a row. A long receive that has been matched meanwhile cannot be
 * cancelled, and completes as usual. */
static void fail_receives_of_other_kind(shim_batch *batch)
{
    for (transfer *entry = batch->transfers, *next; entry; entry = next) {
        next = entry->next;
        bool was_suspect = entry->is_suspect;
        if ((entry->is_suspect = has_message_of_other_kind(entry)) && was_suspect)
            cancel_receive(entry, UCS_ERR_MESSAGE_TRUNCATED);
    }
}

static int ucx_awaited_peers(shim *self, shim_batch *batch, int *peers, int most)
{
    ucx_shim *ucx = (ucx_shim *)self;
    int count = 0;
    pthread_mutex_lock(&ucx->lock);
    if (ucx->shorts)
        fail_receives_of_other_kind(batch);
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
    bool has_leftovers = ucx->has_abandoned || markers_are_under_way(ucx->markers) ||
                         ucp_tag_probe_nb(ucx->worker, 0, 0, false, &unmatched);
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
    for (transfer *entry = ucx->made; entry; entry = entry->next_made)
        transfer_report(entry, UCS_ERR_CANCELED);
    destroy_worker(ucx);
}

/* UCX cannot cancel a receive that has been matched. If such a receive does not finish within
 * ABANDON_SECONDS, the whole worker is destroyed to protect its buffer. */
static void ucx_abandon(shim *self, shim_batch *batch)
{
    ucx_shim *ucx = (ucx_shim *)self;
    pthread_mutex_lock(&ucx->lock);
    ucx->has_abandoned = true;
    for (transfer *entry = batch->transfers, *next; entry; entry = next) {
        next = entry->next;
        if (entry->kind == A_SEND)
            transfer_report(entry, UCS_OK);
        else
            cancel_receive(entry, UCS_ERR_CANCELED);
    }
    for (double until = seconds_now() + ABANDON_SECONDS; batch->transfers;) {
        if (!poll_worker(ucx) && seconds_now() > until)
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
    if (ucx->lasting.handle)
        ucp_mem_unmap(ucx->context, ucx->lasting.handle);
    if (ucx->context)
        ucp_cleanup(ucx->context);
    if (ucx->stream_type)
        ucp_dt_destroy(ucx->stream_type);
    short_messages_close(ucx);
    markers_free(ucx->markers);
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
                       .send_stream = ucx_send_stream,
                       .receive_stream = ucx_receive_stream,
                       .progress = ucx_progress,
                       .flush = ucx_flush,
                       .probe = ucx_probe,
                       .awaited_peers = ucx_awaited_peers,
                       .abandon = ucx_abandon,
                       .close = ucx_close,
                       .name = "ucx",
                       .has_connections = true,
                       .teams = SHIM_TEAMS - 1};
    /* A small job needs fewer bits for the source, which leaves more for the digest. The owner of a
     * watchful shim numbers its sources itself, so it gets the full range. */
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
    if (status == UCS_OK)
        status = ucx_stream_type_create(&ucx->stream_type);
    if (status == UCS_OK && !options.watchful)
        status = short_messages_open(ucx);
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

void ucx_shim_set_lasting_memory(shim *self, void *memory, size_t bytes)
{
    ((ucx_shim *)self)->lasting.memory = memory;
    ((ucx_shim *)self)->lasting.bytes = bytes;
}
