#include "tools/collrun/control/control_channel.h"

#include "tools/collrun/base/host_name.h"
#include "transport/network/ucx_shim.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_MESSAGE = 1 << 30 };

typedef struct envelope {
    unsigned char key[KEY_BYTES];
    uint32_t kind, number;
} envelope;

/* A message on its way in or out. */
typedef struct queued_message {
    struct queued_message *next;
    shim_batch transfer;
    size_t bytes;
    envelope head;
    char body[]; /* with a NUL after it */
} queued_message;

typedef struct queue {
    queued_message *first, *last;
} queue;

typedef struct neighbour {
    buffer address;
    queue outgoing, incoming;
    bool lost;
} neighbour;

struct control_channel {
    shim *ucx;
    unsigned char key[KEY_BYTES];
    int branch, peer_count;
    neighbour peers[];
};

/* These few messages need no fast fabric, and TCP starts soonest. A connection must not block, or a
 * host that is cut off would stop the proxy that should report it. */
static shim *open_ucx(int peers)
{
    static const char *const defaults[][2] = {{"UCX_TLS", "tcp"}, {"UCX_TCP_CONN_NB", "y"}};
    bool ours[LENGTH(defaults)];
    for (size_t i = 0; i < LENGTH(defaults); i++) {
        ours[i] = !getenv(defaults[i][0]) && (i > 0 || !getenv("UCX_NET_DEVICES"));
        if (ours[i])
            setenv(defaults[i][0], defaults[i][1], true);
    }
    shim *ucx;
    if (ucx_shim_open((ucx_options){.peers = peers, .watchful = true}, &ucx))
        die(EXIT_LAUNCH, "on %s, %s", local_host_name(), coll_error_message());
    for (size_t i = 0; i < LENGTH(defaults); i++)
        if (ours[i])
            unsetenv(defaults[i][0]);
    return ucx;
}

control_channel *control_channel_open(const unsigned char key[KEY_BYTES], int branch, int branches)
{
    control_channel *channel = allocate(1, sizeof *channel + (branches + 1) * sizeof(neighbour));
    channel->peer_count = branches + 1;
    channel->branch = branch;
    channel->ucx = open_ucx(channel->peer_count);
    memcpy(channel->key, key, KEY_BYTES);
    return channel;
}

buffer control_channel_address(const control_channel *channel)
{
    size_t bytes;
    const void *address = ucx_shim_address(channel->ucx, &bytes);
    buffer copy = {0};
    buffer_add(&copy, address, bytes);
    return copy;
}

static queued_message *enqueue(queue *line, size_t body_bytes)
{
    queued_message *added = allocate(1, sizeof *added + body_bytes + 1);
    added->bytes = body_bytes;
    *(line->first ? &line->last->next : &line->first) = added;
    return line->last = added;
}

static queued_message *dequeue_finished(queue *line)
{
    queued_message *first = line->first;
    if (!first || !shim_batch_done(&first->transfer))
        return NULL;
    line->first = first->next;
    return first;
}

static void dispatch(control_channel *channel, int peer, queued_message *out)
{
    shim_tag tag = {.source = peer == PARENT ? channel->branch : PARENT};
    channel->ucx->send(channel->ucx, &out->transfer, peer, tag, &out->head,
                       sizeof out->head + out->bytes, false);
    channel->peers[peer].lost |= out->transfer.failure != COLL_OK;
}

void control_channel_introduce(control_channel *channel, int peer, const void *address,
                               size_t bytes)
{
    neighbour *other = &channel->peers[peer];
    if (other->address.used)
        return;
    buffer_add(&other->address, address, bytes);
    ucx_shim_set_peer(channel->ucx, peer, other->address.data);
    for (queued_message *out = other->outgoing.first; out; out = out->next)
        dispatch(channel, peer, out);
}

void control_channel_send(control_channel *channel, int peer, message content)
{
    if (control_channel_has_lost(channel, peer))
        return;
    queued_message *out = enqueue(&channel->peers[peer].outgoing, content.bytes);
    out->head = (envelope){.kind = htonl(content.kind), .number = htonl(content.number)};
    memcpy(out->head.key, channel->key, KEY_BYTES);
    if (content.bytes)
        memcpy(out->body, content.body, content.bytes);
    if (channel->peers[peer].address.used)
        dispatch(channel, peer, out);
}

static void start_receiving(control_channel *channel)
{
    shim_tag tag;
    for (size_t bytes; ucx_shim_probe(channel->ucx, &tag, &bytes);) {
        /* Anything that cannot be a valid message is received with length 0, which fails, and so it
         * is dropped. */
        bool possible = tag.source < channel->peer_count && bytes >= sizeof(envelope) &&
                        bytes <= LARGEST_MESSAGE;
        queued_message *in = enqueue(&channel->peers[possible ? tag.source : PARENT].incoming,
                                     possible ? bytes - sizeof(envelope) : 0);
        channel->ucx->receive(channel->ucx, &in->transfer, tag, &in->head, possible ? bytes : 0,
                              NULL);
    }
}

static bool bears_key(const control_channel *channel, const queued_message *in)
{
    unsigned difference = 0; /* compared in constant time */
    for (int i = 0; i < KEY_BYTES; i++)
        difference |= in->head.key[i] ^ channel->key[i];
    return in->transfer.failure == COLL_OK && difference == 0;
}

void control_channel_deliver(control_channel *channel, message_handler *handle, void *context)
{
    do
        start_receiving(channel);
    while (channel->ucx->progress(channel->ucx, NULL));
    for (int peer = 0; peer < channel->peer_count; peer++) {
        neighbour *other = &channel->peers[peer];
        for (queued_message *out; other->address.used && (out = dequeue_finished(&other->outgoing));
             free(out))
            other->lost |= out->transfer.failure != COLL_OK;
        for (queued_message *in; (in = dequeue_finished(&other->incoming)); free(in))
            if (bears_key(channel, in))
                handle(context, peer,
                       (message){(int)ntohl(in->head.kind), (int)ntohl(in->head.number), in->body,
                                 in->bytes});
    }
}

int control_channel_arm(control_channel *channel)
{
    /* UCX may be armed only once progress has nothing left to do. */
    shim_tag tag;
    size_t bytes;
    if (channel->ucx->progress(channel->ucx, NULL) || ucx_shim_probe(channel->ucx, &tag, &bytes))
        return -1;
    return ucx_shim_arm(channel->ucx);
}

bool control_channel_has_lost(const control_channel *channel, int peer)
{
    return channel->peers[peer].lost || ucx_shim_has_lost(channel->ucx, peer);
}
