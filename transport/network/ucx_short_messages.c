#include "transport/network/ucx_short_messages.h"

#include <stdlib.h>
#include <string.h>

/* The two kinds of active message. A lone message has its envelope as the header. A packet has no
 * header, and its data is a sequence of envelopes, each followed by its message. */
enum { LONE_MESSAGE_ID, PACKET_ID };
enum { LONGEST_PACKET = 8192, MOST_PACKETS = 128 };
/* An early message is kept in the smallest buffer of 64, 256, 1024 or 4096 bytes that holds it. */
enum { LEAST_ROOM = 64, ROOM_SIZES = 4 };
_Static_assert(LEAST_ROOM << 2 * (ROOM_SIZES - 1) == SHIM_LONGEST_SHORT, "each has a room");

typedef struct packet {
    struct packet *next; /* in the list of open packets, or of spare ones */
    transfer *sends;     /* these complete when the packet has been sent */
    size_t bytes;
    char data[LONGEST_PACKET];
} packet;

/* An unexpected message: one that has arrived before its receive. The senders' flow control bounds
 * their number. */
typedef struct early_message {
    match_entry match; /* must be first: pointers to it are cast */
    envelope envelope;
    char data[];
} early_message;

typedef struct short_messages {
    size_t packet_bytes;
    packet *open, *spare;
    int packet_count;
    uint32_t last_receipt;
    transfer *due_receipts;
    match_entry *spare_rooms[ROOM_SIZES];
    packet *packets[MOST_PACKETS];
    match_table receives, early;
} short_messages;

static ucs_status_ptr_t send_eagerly(ucx_shim *ucx, int peer, const envelope *header,
                                     const void *data, size_t bytes, ucp_request_param_t *how)
{
    how->op_attr_mask |= UCP_OP_ATTR_FIELD_FLAGS;
    how->flags = UCP_AM_SEND_FLAG_EAGER;
    ucx->base.packets_sent++;
    return ucp_am_send_nbx(ucx->peers[peer].endpoint, header ? LONE_MESSAGE_ID : PACKET_ID, header,
                           header ? sizeof *header : 0, data, bytes, how);
}

static void send_alone(transfer *entry, const void *data)
{
    ucp_request_param_t how = transfer_callback(entry);
    transfer_track(entry, send_eagerly(entry->owner, entry->peer, &entry->envelope, data,
                                       entry->envelope.bytes, &how));
}

static void end_packet(packet *sent, ucs_status_t status)
{
    short_messages *all = sent->sends->owner->shorts;
    for (transfer *entry = sent->sends; entry; entry = entry->next_to_send)
        transfer_end(entry, status);
    sent->next = all->spare;
    all->spare = sent;
}

static void on_packet_sent(void *request, ucs_status_t status, void *sent)
{
    ucp_request_free(request);
    end_packet(sent, status);
}

void short_messages_flush(ucx_shim *ucx)
{
    short_messages *all = ucx->shorts;
    for (packet *held; ucx->worker && (held = all->open);) {
        int peer = held->sends->peer;
        all->open = held->next;
        ucx->peers[peer].open_packet = NULL;
        ucp_request_param_t how = {.op_attr_mask =
                                       UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA,
                                   .cb.send = on_packet_sent,
                                   .user_data = held};
        ucs_status_ptr_t request = send_eagerly(ucx, peer, NULL, held->data, held->bytes, &how);
        if (!UCS_PTR_IS_PTR(request))
            end_packet(held, UCS_PTR_STATUS(request));
    }
    atomic_store_explicit(&ucx->base.holds, false, memory_order_relaxed);
}

/* Starts a packet for a peer. Returns NULL if all packets are in use, or without memory. */
static packet *open_packet(ucx_shim *ucx, ucx_peer *peer)
{
    short_messages *all = ucx->shorts;
    packet *opened = all->spare;
    if (opened)
        all->spare = opened->next;
    else if (all->packet_count < MOST_PACKETS && (opened = malloc(sizeof *opened)))
        all->packets[all->packet_count++] = opened;
    else
        return NULL;
    opened->sends = NULL;
    opened->bytes = 0;
    opened->next = all->open;
    atomic_store_explicit(&ucx->base.holds, true, memory_order_relaxed);
    return all->open = peer->open_packet = opened;
}

static void pack(packet *open, transfer *entry, const void *data)
{
    memcpy(open->data + open->bytes, &entry->envelope, sizeof(envelope));
    open->bytes += sizeof(envelope);
    if (entry->envelope.bytes)
        memcpy(open->data + open->bytes, data, entry->envelope.bytes);
    open->bytes += entry->envelope.bytes;
    entry->next_to_send = open->sends;
    open->sends = entry;
}

/* A receipt's tag has the control team's number, which no other short message uses. */
static ucp_tag_t receipt_tag(const ucx_shim *ucx, uint32_t receipt)
{
    return (ucp_tag_t)ucx->base.teams << TEAM_SHIFT | receipt;
}

/* Posts a receive for the receipt of a confirmed send. Returns the number that the peer must send
 * back. */
static uint32_t await_receipt(const transfer *send)
{
    ucx_shim *ucx = send->owner;
    transfer *entry = transfer_begin(ucx, send->batch, send->peer, A_SHORT_RECEIVE);
    if (!entry)
        return 0;
    uint32_t receipt = ucx->shorts->last_receipt = ucx->shorts->last_receipt % UINT32_MAX + 1;
    entry->match.tag = receipt_tag(ucx, receipt);
    entry->bytes = 0;
    entry->length = NULL;
    match_add(&ucx->shorts->receives, &entry->match);
    return receipt;
}

void short_message_send(transfer *entry, ucp_tag_t tag, const void *data, size_t bytes,
                        bool confirmed)
{
    ucx_shim *ucx = entry->owner;
    ucx_peer *peer = &ucx->peers[entry->peer];
    entry->envelope = (envelope){tag, (uint32_t)bytes, confirmed ? await_receipt(entry) : 0};
    bool may_hold = atomic_load_explicit(&ucx->base.may_hold, memory_order_relaxed);
    size_t needed = sizeof(envelope) + bytes, room = ucx->shorts->packet_bytes;
    if (peer->open_packet && peer->open_packet->bytes + needed > room)
        short_messages_flush(ucx);
    if (!peer->open_packet && !(may_hold && needed <= room && open_packet(ucx, peer))) {
        send_alone(entry, data);
        return;
    }
    pack(peer->open_packet, entry, data);
    if (!may_hold)
        short_messages_flush(ucx);
}

/* Completes a receive with its message. This may run in a UCX callback, which must not connect. So
 * a receipt is only queued, reusing the receive's record, and short_messages_confirm sends it. */
static void deliver(transfer *receive, const envelope *sent, const char *data)
{
    bool fits = shim_accepts_length(sent->bytes, receive->bytes, receive->length);
    if (fits && sent->bytes)
        memcpy(receive->data, data, sent->bytes);
    (sent->receipt ? transfer_report : transfer_end)(receive,
                                                     fits ? UCS_OK : UCS_ERR_MESSAGE_TRUNCATED);
    if (!sent->receipt)
        return;
    ucx_shim *ucx = receive->owner;
    receive->envelope = (envelope){receipt_tag(ucx, sent->receipt)};
    receive->next_to_send = ucx->shorts->due_receipts;
    ucx->shorts->due_receipts = receive;
}

void short_messages_confirm(ucx_shim *ucx)
{
    for (transfer *entry; (entry = ucx->shorts->due_receipts);) {
        ucx->shorts->due_receipts = entry->next_to_send;
        ucs_status_t status = peer_connect(ucx, entry->peer);
        if (status == UCS_OK)
            send_alone(entry, NULL);
        else
            transfer_end(entry, status);
    }
}

static int room_size_for(size_t bytes)
{
    int size = 0;
    while ((size_t)LEAST_ROOM << 2 * size < bytes)
        size++;
    return size;
}

static void keep(ucx_shim *ucx, const envelope *sent, const char *data)
{
    short_messages *all = ucx->shorts;
    int size = room_size_for(sent->bytes);
    early_message *kept = (early_message *)all->spare_rooms[size];
    if (kept) {
        all->spare_rooms[size] = kept->match.next;
    } else if (!(kept = malloc(sizeof *kept + ((size_t)LEAST_ROOM << 2 * size)))) {
        ucx->peers[source_of(ucx, sent->tag)].has_dropped = true;
        return;
    }
    kept->match.tag = sent->tag;
    kept->envelope = *sent;
    if (sent->bytes)
        memcpy(kept->data, data, sent->bytes);
    match_add(&all->early, &kept->match);
}

/* Delivers an arrived message, or keeps it until its receive is posted. Returns the message's
 * length. The envelope need not be aligned. */
static size_t take_in(ucx_shim *ucx, const void *header, const char *data)
{
    envelope sent;
    memcpy(&sent, header, sizeof sent);
    match_entry *receive = match_find(&ucx->shorts->receives, sent.tag);
    if (receive) {
        match_remove(&ucx->shorts->receives, receive);
        deliver((transfer *)receive, &sent, data);
    } else if (sent.tag >> TEAM_SHIFT != ucx->base.teams) { /* a stray receipt is dropped */
        keep(ucx, &sent, data);
    }
    return sent.bytes;
}

static ucs_status_t on_lone_message(void *ucx, const void *header, size_t header_bytes, void *data,
                                    size_t bytes, const ucp_am_recv_param_t *how)
{
    (void)header_bytes, (void)bytes, (void)how;
    take_in(ucx, header, data);
    return UCS_OK;
}

static ucs_status_t on_packet(void *ucx, const void *header, size_t header_bytes, void *data,
                              size_t bytes, const ucp_am_recv_param_t *how)
{
    (void)header, (void)header_bytes, (void)how;
    for (const char *at = data, *end = at + bytes; at < end;)
        at += sizeof(envelope) + take_in(ucx, at, at + sizeof(envelope));
    return UCS_OK;
}

void short_message_receive(transfer *entry)
{
    ucx_shim *ucx = entry->owner;
    short_messages *all = ucx->shorts;
    /* Once a message from this peer has been dropped, a later one could be mistaken for it. */
    if (ucx->peers[entry->peer].has_dropped) {
        transfer_end(entry, UCS_ERR_NO_MEMORY);
        return;
    }
    early_message *kept = (early_message *)match_find(&all->early, entry->match.tag);
    if (!kept) {
        match_add(&all->receives, &entry->match);
        return;
    }
    match_remove(&all->early, &kept->match);
    deliver(entry, &kept->envelope, kept->data);
    match_entry **spare = &all->spare_rooms[room_size_for(kept->envelope.bytes)];
    kept->match.next = *spare;
    *spare = &kept->match;
    short_messages_confirm(ucx);
}

void short_message_cancel(transfer *receive, ucs_status_t why)
{
    match_remove(&receive->owner->shorts->receives, &receive->match);
    transfer_end(receive, why);
}

bool short_message_has_come(ucx_shim *ucx, ucp_tag_t tag)
{
    return match_find(&ucx->shorts->early, tag);
}

static ucs_status_t listen_for(ucx_shim *ucx, unsigned id, ucp_am_recv_callback_t handler)
{
    ucp_am_handler_param_t wanted = {
        .field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_FLAGS |
                      UCP_AM_HANDLER_PARAM_FIELD_CB | UCP_AM_HANDLER_PARAM_FIELD_ARG,
        .id = id,
        .flags = UCP_AM_FLAG_WHOLE_MSG,
        .cb = handler,
        .arg = ucx};
    return ucp_worker_set_am_recv_handler(ucx->worker, &wanted);
}

ucs_status_t short_messages_open(ucx_shim *ucx)
{
    if (!(ucx->shorts = calloc(1, sizeof *ucx->shorts)))
        return UCS_ERR_NO_MEMORY;
    /* Every transport carries max_am_header bytes without fragmenting, and unfragmented messages
     * keep their order. So that is the limit for a packet. */
    ucp_worker_attr_t limits = {.field_mask = UCP_WORKER_ATTR_FIELD_MAX_AM_HEADER};
    ucs_status_t status = ucp_worker_query(ucx->worker, &limits);
    ucx->shorts->packet_bytes = smaller(LONGEST_PACKET, limits.max_am_header);
    if (status == UCS_OK)
        status = listen_for(ucx, LONE_MESSAGE_ID, on_lone_message);
    return status == UCS_OK ? listen_for(ucx, PACKET_ID, on_packet) : status;
}

void short_messages_close(ucx_shim *ucx)
{
    short_messages *all = ucx->shorts;
    if (!all)
        return;
    for (int i = 0; i < all->packet_count; i++)
        free(all->packets[i]);
    match_table_free_entries(&all->early);
    for (match_entry **spare = all->spare_rooms; spare < all->spare_rooms + ROOM_SIZES; spare++)
        for (match_entry *room; (room = *spare); free(room))
            *spare = room->next;
    free(all);
}
