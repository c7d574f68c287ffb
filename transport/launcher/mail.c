#include "transport/launcher/mail.h"

#include "transport/launcher/hostlist.h"
#include "transport/network/ucx_shim.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_LETTER = 1 << 30 };

typedef struct envelope {
    unsigned char key[KEY_BYTES];
    uint32_t kind, number;
} envelope;

/* A letter on its way in or out. */
typedef struct parcel {
    struct parcel *next;
    shim_batch transfer;
    size_t bytes;
    envelope head;
    char body[]; /* with a NUL after it */
} parcel;

typedef struct queue {
    parcel *first, *last;
} queue;

typedef struct neighbour {
    buffer address;
    queue outgoing, incoming;
    bool lost;
} neighbour;

struct mail {
    shim *ucx;
    unsigned char key[KEY_BYTES];
    int branch, peer_count;
    neighbour peers[];
};

/* Our few letters need no fast fabric, and TCP starts soonest. A connection must not block, or a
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

mail *mail_open(const unsigned char key[KEY_BYTES], int branch, int branches)
{
    mail *box = allocate(1, sizeof *box + (branches + 1) * sizeof(neighbour));
    box->peer_count = branches + 1;
    box->branch = branch;
    box->ucx = open_ucx(box->peer_count);
    memcpy(box->key, key, KEY_BYTES);
    return box;
}

buffer mail_address(const mail *box)
{
    size_t bytes;
    const void *address = ucx_shim_address(box->ucx, &bytes);
    buffer copy = {0};
    buffer_add(&copy, address, bytes);
    return copy;
}

static parcel *enqueue(queue *line, size_t body_bytes)
{
    parcel *added = allocate(1, sizeof *added + body_bytes + 1);
    added->bytes = body_bytes;
    *(line->first ? &line->last->next : &line->first) = added;
    return line->last = added;
}

static parcel *dequeue_finished(queue *line)
{
    parcel *first = line->first;
    if (!first || !shim_batch_done(&first->transfer))
        return NULL;
    line->first = first->next;
    return first;
}

static void dispatch(mail *box, int peer, parcel *out)
{
    shim_tag tag = {.source = peer == PARENT ? box->branch : PARENT};
    box->ucx->send(box->ucx, &out->transfer, peer, tag, &out->head, sizeof out->head + out->bytes,
                   false);
    box->peers[peer].lost |= out->transfer.failure != COLL_OK;
}

void mail_introduce(mail *box, int peer, const void *address, size_t bytes)
{
    neighbour *other = &box->peers[peer];
    if (other->address.used)
        return;
    buffer_add(&other->address, address, bytes);
    ucx_shim_set_peer(box->ucx, peer, other->address.data);
    for (parcel *out = other->outgoing.first; out; out = out->next)
        dispatch(box, peer, out);
}

void mail_send(mail *box, int peer, letter content)
{
    if (mail_has_lost(box, peer))
        return;
    parcel *out = enqueue(&box->peers[peer].outgoing, content.bytes);
    out->head = (envelope){.kind = htonl(content.kind), .number = htonl(content.number)};
    memcpy(out->head.key, box->key, KEY_BYTES);
    if (content.bytes)
        memcpy(out->body, content.body, content.bytes);
    if (box->peers[peer].address.used)
        dispatch(box, peer, out);
}

static void start_receiving(mail *box)
{
    shim_tag tag;
    for (size_t bytes; ucx_shim_probe(box->ucx, &tag, &bytes);) {
        /* What cannot be a letter is taken in cut short, which fails, and so it is dropped. */
        bool possible =
            tag.source < box->peer_count && bytes >= sizeof(envelope) && bytes <= LARGEST_LETTER;
        parcel *in = enqueue(&box->peers[possible ? tag.source : PARENT].incoming,
                             possible ? bytes - sizeof(envelope) : 0);
        box->ucx->receive(box->ucx, &in->transfer, tag, &in->head, possible ? bytes : 0);
    }
}

static bool bears_key(const mail *box, const parcel *in)
{
    unsigned difference = 0; /* in a time that tells nothing of the key */
    for (int i = 0; i < KEY_BYTES; i++)
        difference |= in->head.key[i] ^ box->key[i];
    return in->transfer.failure == COLL_OK && difference == 0;
}

void mail_deliver(mail *box, letter_handler *handle, void *context)
{
    do
        start_receiving(box);
    while (box->ucx->progress(box->ucx, NULL));
    for (int peer = 0; peer < box->peer_count; peer++) {
        neighbour *other = &box->peers[peer];
        for (parcel *out; other->address.used && (out = dequeue_finished(&other->outgoing));
             free(out))
            other->lost |= out->transfer.failure != COLL_OK;
        for (parcel *in; (in = dequeue_finished(&other->incoming)); free(in))
            if (bears_key(box, in))
                handle(context, peer,
                       (letter){(int)ntohl(in->head.kind), (int)ntohl(in->head.number), in->body,
                                in->bytes});
    }
}

int mail_arm(mail *box)
{
    /* UCX may be armed only once progress has nothing left to do. */
    shim_tag tag;
    size_t bytes;
    if (box->ucx->progress(box->ucx, NULL) || ucx_shim_probe(box->ucx, &tag, &bytes))
        return -1;
    return ucx_shim_arm(box->ucx);
}

bool mail_has_lost(const mail *box, int peer)
{
    return box->peers[peer].lost || ucx_shim_has_lost(box->ucx, peer);
}
