/* A short message is sent eagerly, as one letter. A longer or confirmed one uses a rendezvous: the
 * sender sends an OFFER. Once the receive is posted, the receiver copies the data straight from the
 * sender's memory, or else requests it in fragments. */
#include "transport/shared_memory/inbox_shim.h"

#include "transport/network/matching.h"
#include "transport/shared_memory/copying.h"
#include "transport/shared_memory/inbox.h"
#include "transport/shared_memory/single_copy.h"

#include <stdlib.h>
#include <string.h>

typedef enum letter_kind {
    WHOLE,
    OFFER,    /* its data is the message's address, or NULL */
    TAKEN,    /* the receiver has finished with an offer */
    WANTED,   /* the receiver asks for fragments */
    FRAGMENT, /* its `bytes` is the offset */
} letter_kind;

/* A send or a receive. Peers hold its address, so an abandoned transfer is never reused. */
typedef struct transfer {
    match_entry match; /* must be first: pointers to it are cast */
    struct transfer *next,
        /* `next` links the spare transfers, or those that have a letter to write. `next_made` links
         * all, for freeing. */
        *next_made;
    shim_batch *batch; /* NULL once the transfer has ended or been abandoned */
    int peer;
    bool is_unmatched; /* this is a receive that waits in the table `receives` */
    letter_kind due;
    coll_status outcome; /* the status of a receive that has yet to send TAKEN */
    char *data;
    const shim_stream *stream; /* if set, used in place of `data` */
    size_t bytes, *length, done;
    void *partner; /* the peer's transfer */
} transfer;

/* A copy of a WHOLE or an OFFER that has come before its receive. */
typedef struct early_letter {
    match_entry match; /* must be first: pointers to it are cast */
    uint64_t words[];
} early_letter;

typedef struct peer {
    transfer *first_due, *last_due;
    struct peer *next_with_due;
    uint32_t letters_read;
    bool has_memory;
} peer;

typedef struct inbox_shim {
    shim base;
    pthread_mutex_t lock;
    const pool *pool;
    const locality *places;
    transfer *spare, *made;
    peer *with_due;
    match_table receives, early;
    int ranks, early_letters, last_probed;
    peer peers[];
} inbox_shim;

/* The lowest bit marks the watchdog's messages. They must not count as progress, since the watchdog
 * sends them to find out why there is none. */
static uint64_t tag_bits(shim_tag tag)
{
    uint64_t hash =
        hash_word(hash_word(tag.digest, tag.step), (uint64_t)tag.team << 32 | (uint32_t)tag.source);
    return (hash & ~UINT64_C(1)) | (tag.team == SHIM_TEAMS - 1 && tag.digest == WATCHDOG_MESSAGES);
}

static void end(inbox_shim *own, transfer *over, coll_status status)
{
    if (!over->batch)
        return;
    shim_batch_note(over->batch, over->peer, status);
    atomic_fetch_sub_explicit(&over->batch->pending, 1, memory_order_release);
    over->batch = NULL;
    over->next = own->spare;
    own->spare = over;
}

static void pack(const transfer *send, size_t bytes, char *to)
{
    if (send->stream)
        send->stream->pack(send->stream, send->done, bytes, to);
    else if (bytes)
        copy_cached(to, send->data + send->done, bytes);
}

static void unpack(const transfer *receive, size_t offset, const letter *came)
{
    if (receive->stream)
        receive->stream->unpack(receive->stream, offset, came->data_bytes, came->data);
    else if (came->data_bytes)
        memcpy(receive->data + offset, came->data, came->data_bytes);
}

/* Writes the transfer's next letter. Returns false if the peer's inbox is full. */
static bool write_letter(inbox_shim *own, transfer *from)
{
    uint32_t number;
    letter *out = inbox_claim(own->pool, from->peer, &own->peers[from->peer].letters_read, &number);
    if (!out)
        return false;
    bool answers = from->due == TAKEN || from->due == WANTED;
    size_t bytes = answers              ? 0
                   : from->due == OFFER ? sizeof from->data
                                        : smaller(from->bytes - from->done, sizeof out->data);
    out->kind = from->due;
    out->source = own->pool->local_rank;
    out->data_bytes = (uint32_t)bytes;
    out->tag = from->match.tag;
    out->bytes = from->due == FRAGMENT ? from->done : from->bytes;
    out->of_sender = answers ? from->partner : from;
    out->of_receiver = answers ? from : from->partner;
    if (from->due == OFFER) {
        memcpy(out->data, &from->data, bytes);
    } else if (!answers) {
        pack(from, bytes, out->data);
        from->done += bytes;
    }
    letter_publish(out, number);
    own->base.packets_sent++;
    return true;
}

/* Writes the letters queued for a peer, in order, so that messages of one tag stay in order.
 * Returns whether it wrote any. */
static bool write_due_letters(inbox_shim *own, peer *to)
{
    bool wrote = false;
    for (transfer *from; (from = to->first_due);) {
        if (from->batch && !write_letter(own, from))
            break;
        wrote = true;
        if (from->batch && from->due == FRAGMENT && from->done < from->bytes)
            continue;
        to->first_due = from->next;
        if (from->due != OFFER && from->due != WANTED)
            end(own, from, from->outcome);
    }
    return wrote;
}

static bool write_all_due_letters(inbox_shim *own)
{
    bool wrote = false;
    for (peer **link = &own->with_due, *to; (to = *link);) {
        wrote |= write_due_letters(own, to);
        if (to->first_due)
            link = &to->next_with_due;
        else
            *link = to->next_with_due;
    }
    return wrote;
}

static void queue_letter(inbox_shim *own, transfer *from, letter_kind kind)
{
    peer *to = &own->peers[from->peer];
    if (!to->has_memory &&
        !(to->has_memory = pool_reserve(own->pool, pool_inbox(own->pool, from->peer)))) {
        end(own, from, COLL_ERROR_MEMORY);
        return;
    }
    from->due = kind;
    from->next = NULL;
    if (to->first_due) {
        to->last_due = to->last_due->next = from;
        return;
    }
    to->first_due = to->last_due = from;
    write_due_letters(own, to);
    if (to->first_due) {
        to->next_with_due = own->with_due;
        own->with_due = to;
    }
}

static void take_offer(inbox_shim *own, transfer *receive, const letter *offer)
{
    const char *theirs;
    memcpy(&theirs, offer->data, sizeof theirs);
    receive->partner = offer->of_sender;
    receive->bytes = offer->bytes;
    bool is_over =
        receive->outcome != COLL_OK || !offer->bytes ||
        (own->places && theirs && !receive->stream && offer->bytes > sizeof offer->data &&
         single_copy_read(own->places[receive->peer].pid, receive->data, theirs, offer->bytes));
    queue_letter(own, receive, is_over ? TAKEN : WANTED);
}

static void deliver(inbox_shim *own, transfer *receive, const letter *came)
{
    receive->is_unmatched = false;
    if (!shim_accepts_length(came->bytes, receive->bytes, receive->length))
        receive->outcome = COLL_ERROR_MISMATCH;
    if (came->kind == OFFER) {
        take_offer(own, receive, came);
        return;
    }
    if (receive->outcome == COLL_OK)
        unpack(receive, 0, came);
    end(own, receive, receive->outcome);
}

/* Delivers a letter to its receive, or keeps a copy until that is posted. Returns false without
 * memory. */
static bool match_or_keep(inbox_shim *own, const letter *came)
{
    match_entry *receive = match_find(&own->receives, came->tag);
    if (receive) {
        match_remove(&own->receives, receive);
        deliver(own, (transfer *)receive, came);
        return true;
    }
    size_t bytes = offsetof(letter, data) + came->data_bytes;
    early_letter *kept = malloc(sizeof *kept + bytes);
    if (!kept)
        return false;
    kept->match.tag = came->tag;
    memcpy(kept->words, came, bytes);
    match_add(&own->early, &kept->match);
    own->early_letters++;
    return true;
}

/* Returns false if the letter must stay in the inbox for now. */
static bool read_letter(inbox_shim *own, const letter *came)
{
    if (came->kind == WHOLE || came->kind == OFFER)
        return match_or_keep(own, came);
    transfer *mine = came->kind == FRAGMENT ? came->of_receiver : came->of_sender;
    if (!mine->batch)
        return true;
    if (came->kind == WANTED) {
        mine->partner = came->of_receiver;
        queue_letter(own, mine, FRAGMENT);
        return true;
    }
    if (came->kind == FRAGMENT)
        unpack(mine, came->bytes, came);
    if (came->kind == TAKEN || came->bytes + came->data_bytes == mine->bytes)
        end(own, mine, COLL_OK);
    return true;
}

static bool inbox_progress(shim *self, shim_batch *batch)
{
    (void)batch;
    inbox_shim *own = (inbox_shim *)self;
    int letters = 0;
    bool moved = false;
    pthread_mutex_lock(&own->lock);
    /* A job of one rank has no pool. */
    for (const letter *came; own->pool->memory && letters < INBOX_LETTERS &&
                             (came = inbox_oldest(own->pool)) && read_letter(own, came);
         letters++) {
        moved |= !(came->tag & 1);
        inbox_drop_oldest(own->pool);
    }
    moved |= write_all_due_letters(own);
    pthread_mutex_unlock(&own->lock);
    return moved;
}

/* Adds a transfer to its batch. Without memory, fails the batch and returns NULL. */
static transfer *begin(inbox_shim *own, transfer wanted, shim_tag tag)
{
    transfer *made = own->spare;
    if (made) {
        own->spare = made->next;
    } else if ((made = malloc(sizeof *made))) {
        made->next_made = own->made;
        own->made = made;
    } else {
        shim_batch_note(wanted.batch, wanted.peer, COLL_ERROR_MEMORY);
        return NULL;
    }
    wanted.next_made = made->next_made;
    wanted.match.tag = tag_bits(tag);
    *made = wanted;
    atomic_fetch_add_explicit(&wanted.batch->pending, 1, memory_order_relaxed);
    return made;
}

static void start_send(shim *self, transfer wanted, shim_tag tag, bool confirmed)
{
    inbox_shim *own = (inbox_shim *)self;
    pthread_mutex_lock(&own->lock);
    transfer *send = begin(own, wanted, tag);
    if (send)
        queue_letter(own, send,
                     confirmed || send->bytes > sizeof((letter *)0)->data ? OFFER : WHOLE);
    pthread_mutex_unlock(&own->lock);
}

static void start_receive(shim *self, transfer wanted, shim_tag tag)
{
    inbox_shim *own = (inbox_shim *)self;
    pthread_mutex_lock(&own->lock);
    transfer *receive = begin(own, wanted, tag);
    early_letter *kept =
        receive ? (early_letter *)match_find(&own->early, receive->match.tag) : NULL;
    if (kept) {
        match_remove(&own->early, &kept->match);
        own->early_letters--;
        deliver(own, receive, (const letter *)kept->words);
        free(kept);
    } else if (receive) {
        receive->is_unmatched = true;
        match_add(&own->receives, &receive->match);
    }
    pthread_mutex_unlock(&own->lock);
}

static void inbox_send(shim *self, shim_batch *batch, int to, shim_tag tag, const void *data,
                       size_t bytes, bool confirmed)
{
    start_send(self, (transfer){.batch = batch, .peer = to, .data = (char *)data, .bytes = bytes},
               tag, confirmed);
}

static void inbox_send_stream(shim *self, shim_batch *batch, int to, shim_tag tag,
                              shim_stream *data, bool confirmed)
{
    start_send(self, (transfer){.batch = batch, .peer = to, .stream = data, .bytes = data->bytes},
               tag, confirmed);
}

static void inbox_receive(shim *self, shim_batch *batch, shim_tag tag, void *data, size_t bytes,
                          size_t *length)
{
    start_receive(
        self,
        (transfer){
            .batch = batch, .peer = tag.source, .data = data, .bytes = bytes, .length = length},
        tag);
}

static void inbox_receive_stream(shim *self, shim_batch *batch, shim_tag tag, shim_stream *data,
                                 size_t *length)
{
    start_receive(self,
                  (transfer){.batch = batch,
                             .peer = tag.source,
                             .stream = data,
                             .bytes = data->bytes,
                             .length = length},
                  tag);
}

/* The search goes on where the last one ended, so that no source is starved. */
static int inbox_probe(shim *self, shim_tag tag)
{
    inbox_shim *own = (inbox_shim *)self;
    int found = -1;
    pthread_mutex_lock(&own->lock);
    for (int tried = 0; found < 0 && own->early_letters && tried < own->ranks; tried++) {
        tag.source = own->last_probed =
            own->last_probed + 1 < own->ranks ? own->last_probed + 1 : 0;
        if (match_find(&own->early, tag_bits(tag)))
            found = tag.source;
    }
    pthread_mutex_unlock(&own->lock);
    return found;
}

static int inbox_awaited_peers(shim *self, shim_batch *batch, int *peers, int most)
{
    inbox_shim *own = (inbox_shim *)self;
    int count = 0;
    pthread_mutex_lock(&own->lock);
    for (const transfer *one = own->made; one && count < most; one = one->next_made)
        if (one->batch == batch)
            peers[count++] = one->peer;
    pthread_mutex_unlock(&own->lock);
    return count;
}

static void inbox_abandon(shim *self, shim_batch *batch)
{
    inbox_shim *own = (inbox_shim *)self;
    pthread_mutex_lock(&own->lock);
    for (transfer *one = own->made; one; one = one->next_made) {
        if (one->batch != batch)
            continue;
        if (one->is_unmatched)
            match_remove(&own->receives, &one->match);
        one->batch = NULL;
        atomic_fetch_sub_explicit(&batch->pending, 1, memory_order_release);
    }
    pthread_mutex_unlock(&own->lock);
}

static void inbox_close(shim *self)
{
    inbox_shim *own = (inbox_shim *)self;
    for (transfer *one; (one = own->made); free(one))
        own->made = one->next_made;
    match_table_free_entries(&own->early);
    pthread_mutex_destroy(&own->lock);
    free(own);
}

coll_status inbox_shim_open(const pool *shared, int ranks, const locality *places, shim **opened)
{
    inbox_shim *own = calloc(1, sizeof *own + (size_t)ranks * sizeof(peer));
    if (!own)
        return fail_for_memory();
    own->base = (shim){.send = inbox_send,
                       .receive = inbox_receive,
                       .send_stream = inbox_send_stream,
                       .receive_stream = inbox_receive_stream,
                       .progress = inbox_progress,
                       .probe = inbox_probe,
                       .awaited_peers = inbox_awaited_peers,
                       .abandon = inbox_abandon,
                       .close = inbox_close,
                       .name = "shared memory",
                       .teams = SHIM_TEAMS - 1};
    own->pool = shared;
    own->ranks = ranks;
    own->places = places;
    pthread_mutex_init(&own->lock, NULL);
    *opened = &own->base;
    return COLL_OK;
}
