/* The point-to-point shim: tagged messages between the job's ranks, over UCX, shared memory or the
 * host MPI. Messages of one sender and tag arrive in order. Any thread may call. */
#ifndef TRANSPORT_NETWORK_SHIM_H
#define TRANSPORT_NETWORK_SHIM_H

#include "support/basics.h"
#include "support/status.h"

#include <stdatomic.h>

/* Counts the transfers that somebody waits for together. Starts zeroed. */
typedef struct shim_batch {
    atomic_int pending;
    _Atomic(coll_status) failure; /* stays once set */
    atomic_int failed_peer;
    void *transfers; /* the back end's own list */
} shim_batch;

typedef struct shim_tag {
    uint32_t team; /* the receiver's number for it */
    int source;    /* the sender's rank in the job, below SHIM_RANKS */
    uint64_t
        digest;   /* of the team's calls. Only the bits that fit count: order keeps calls apart */
    uint8_t step; /* below SHIM_STEPS: lanes of one call that may overtake each other */
    /* The receive may have more room than the message needs, and more than SHIM_LONGEST_SHORT. Both
     * ends must say so. */
    bool is_of_any_length;
} shim_tag;

enum { SHIM_TEAMS = 1 << 20, SHIM_RANKS = 1 << 24, SHIM_STEPS = 2 };

/* Control messages belong to no team's collectives. Their tags have the team `shim.teams`, and one
 * of these in place of a digest. The data of long point-to-point messages takes the values from
 * FIRST_MESSAGE_DATA up to CONTROL_STREAMS, which every back end's tags have room for. */
enum {
    LOG_QUERIES,
    WATCHDOG_MESSAGES,
    MESSAGE_ENVELOPES,
    FIRST_MESSAGE_DATA,
    CONTROL_STREAMS = 1 << 18
};

/* A shim may send the messages up to this length in another way than longer ones. */
enum { SHIM_LONGEST_SHORT = 4096 };

/* A message that lies in pieces. The shim asks for stretches of its bytes, in any order and on any
 * thread. */
typedef struct shim_stream shim_stream;
struct shim_stream {
    size_t bytes;
    void (*pack)(const shim_stream *self, size_t offset, size_t bytes, void *to);
    void (*unpack)(const shim_stream *self, size_t offset, size_t bytes, const void *from);
};

/* Only longer messages may be streams. */
#define SHIM_SHORTEST_STREAM (64 * KIB)

typedef struct shim shim;
struct shim {
    /* A confirmed send is done only when the peer has begun to receive it. Buffers may be NULL for
     * 0 bytes. Failures go to the batch. */
    void (*send)(shim *self, shim_batch *batch, int peer, shim_tag tag, const void *data,
                 size_t bytes, bool confirmed);
    /* From tag.source. A message of another length fails with COLL_ERROR_MISMATCH, unless it is
     * shorter and `length` is not NULL: that then gets the message's length. */
    void (*receive)(shim *self, shim_batch *batch, shim_tag tag, void *data, size_t bytes,
                    size_t *length);
    /* The same two for a stream, which may meet a plain message. */
    void (*send_stream)(shim *self, shim_batch *batch, int peer, shim_tag tag, shim_stream *data,
                        bool confirmed);
    void (*receive_stream)(shim *self, shim_batch *batch, shim_tag tag, shim_stream *data,
                           size_t *length);
    /* Moves transfers on, the batch's at least (it may be NULL), and sends what is held. Returns
     * whether anything moved. */
    bool (*progress)(shim *self, shim_batch *batch);
    /* Sends what is held. Only a shim that holds messages has it. */
    void (*flush)(shim *self);
    /* The source of a control message that has the rest of this tag and no receive yet, or -1. */
    int (*probe)(shim *self, shim_tag tag);
    /* For a batch that has stalled. Lists the peers of its unfinished transfers, and returns how
     * many it has listed. It may also find a message of another length, and fail the batch. */
    int (*awaited_peers)(shim *self, shim_batch *batch, int *peers, int most);
    /* Gives up a batch. Afterwards the shim touches neither it nor its receive buffers. */
    void (*abandon)(shim *self, shim_batch *batch);
    void (*close)(shim *self);
    const char *name;
    uint32_t teams; /* the highest team number that fits a tag. It is for control messages */
    bool calls_host;
    bool has_connections; /* which no rank may close while another still polls */
    bool bars_helper;     /* only the program's threads may call, so it can serve no requests */
    /* While its user sets the first, the shim may hold short messages, so that those for one peer
     * share a packet. A held send is not done. */
    atomic_bool may_hold, holds;
    uint64_t packets_sent; /* sends of the network's. To be read while nothing is under way */
};

static inline bool shim_holds_messages(const shim *network)
{
    return atomic_load_explicit(&network->holds, memory_order_relaxed);
}

static inline void shim_allow_holding(shim *network, bool allowed)
{
    atomic_store_explicit(&network->may_hold, allowed, memory_order_relaxed);
}

/* For back ends. The first failure of a batch is the one that counts. */
static inline void shim_batch_note(shim_batch *batch, int peer, coll_status status)
{
    if (status == COLL_OK || batch->failure)
        return;
    batch->failed_peer = peer;
    batch->failure = status;
}

/* For back ends: whether a message of `bytes` suits a receive, whose `length` it then sets. */
static inline bool shim_accepts_length(size_t bytes, size_t room, size_t *length)
{
    if (length && bytes <= room)
        *length = bytes;
    return length ? bytes <= room : bytes == room;
}

static inline bool shim_batch_done(shim_batch *batch)
{
    return atomic_load_explicit(&batch->pending, memory_order_acquire) == 0;
}

#endif
