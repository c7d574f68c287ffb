/* The shim is libcoll's point-to-point interface: non-blocking, tagged messages between the job's
 * ranks. It has three back ends: UCX (ucx_shim.h), shared memory (shared_memory/inbox_shim.h) and
 * the host MPI (mpi/host/shim.h). The executor sends a plan's messages through it.
 *
 * Messages with one sender and tag arrive in order. Any thread may call, unless `bars_helper` is
 * set. A batch and its buffers must stay valid until the batch is done or abandoned. */
#ifndef TRANSPORT_NETWORK_SHIM_H
#define TRANSPORT_NETWORK_SHIM_H

#include "support/basics.h"
#include "support/status.h"

#include <stdatomic.h>

/* A batch is a set of sends and receives that are waited for together. Zero it before use. */
typedef struct shim_batch {
    atomic_int pending;
    _Atomic(coll_status) failure; /* the first failure; it is never cleared */
    atomic_int failed_peer;
    void *transfers; /* the back end's own list */
} shim_batch;

typedef struct shim_tag {
    uint32_t team; /* the receiver's number for the team */
    int source;    /* the sender's rank in the job, below SHIM_RANKS */
    uint64_t
        /* The digest of the team's calls so far. A back end keeps only the bits that fit its tag,
         * which is safe because message order also keeps calls apart. */
        digest;
    /* Below SHIM_STEPS. It separates the lanes of one call, whose messages may overtake each
     * other. */
    uint8_t step;
    /* Set if the receive buffer may be longer than the message, even on the other side of
     * SHIM_LONGEST_SHORT. The sender and the receiver must both set it. */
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

/* A back end may use one protocol for messages up to this length, and another for longer ones. */
enum { SHIM_LONGEST_SHORT = 4096 };

/* The most that an MPI library sends without waiting for the receiver. This is Open MPI's eager
 * limit over TCP, which is among the highest. */
#define LONGEST_BUFFERED_BY_HOSTS (64 * KIB)

/* A stream is a message that is not contiguous in memory. The shim packs or unpacks ranges of its
 * bytes through these callbacks, in any order and on any thread. */
typedef struct shim_stream shim_stream;
struct shim_stream {
    size_t bytes;
    void (*pack)(const shim_stream *self, size_t offset, size_t bytes, void *to);
    void (*unpack)(const shim_stream *self, size_t offset, size_t bytes, const void *from);
};

/* Only messages of at least this length may be passed as streams. */
#define SHIM_SHORTEST_STREAM (64 * KIB)

typedef struct shim shim;
struct shim {
    /* Starts a send. If `confirmed`, it completes only once the peer has begun to receive it, like
     * MPI_Issend, or has at least received the team's confirmed message before it. `data` may be
     * NULL for 0 bytes. A failure is recorded in the batch. */
    void (*send)(shim *self, shim_batch *batch, int peer, shim_tag tag, const void *data,
                 size_t bytes, bool confirmed);
    /* Starts a receive from tag.source. If `length` is NULL, the message must have exactly `bytes`.
     * Otherwise it may be shorter, and *length gets its size. Any other message fails the batch
     * with COLL_ERROR_MISMATCH. */
    void (*receive)(shim *self, shim_batch *batch, shim_tag tag, void *data, size_t bytes,
                    size_t *length);
    /* Like send and receive, for a stream. The other end may use a contiguous buffer. */
    void (*send_stream)(shim *self, shim_batch *batch, int peer, shim_tag tag, shim_stream *data,
                        bool confirmed);
    void (*receive_stream)(shim *self, shim_batch *batch, shim_tag tag, shim_stream *data,
                           size_t *length);
    /* Makes progress on at least the transfers of `batch`, which may be NULL, and sends any held
     * messages (see may_hold). Returns whether anything moved. */
    bool (*progress)(shim *self, shim_batch *batch);
    /* Sends any held messages. It is NULL in a back end that never holds messages. */
    void (*flush)(shim *self);
    /* Looks for an unreceived control message that matches `tag` in all but its source. Returns
     * that source, or -1. */
    int (*probe)(shim *self, shim_tag tag);
    /* Diagnoses a stalled batch: lists up to `most` peers of its unfinished transfers, and returns
     * their number. It may also detect a message of the wrong length, and then fails the batch. */
    int (*awaited_peers)(shim *self, shim_batch *batch, int *peers, int most);
    /* Gives up a batch. Afterwards the shim touches neither the batch nor its receive buffers. */
    void (*abandon)(shim *self, shim_batch *batch);
    void (*close)(shim *self);
    const char *name;
    uint32_t teams; /* the highest team number that fits a tag, reserved for control messages */
    bool calls_host;
    bool has_connections; /* if so, no rank may close its shim while another still polls */
    /* Only the program's own threads may call the shim, so the helper thread cannot progress
     * requests. */
    bool bars_helper;
    /* While the shim's user sets `may_hold`, the shim may hold short messages back, so that those
     * for one peer share a packet. `holds` says that some are held now. A held send is not
     * complete. */
    atomic_bool may_hold, holds;
    /* A count of network-level sends. Read it only while no transfer is under way. */
    uint64_t packets_sent;
};

static inline bool shim_holds_messages(const shim *network)
{
    return atomic_load_explicit(&network->holds, memory_order_relaxed);
}

static inline void shim_allow_holding(shim *network, bool allowed)
{
    atomic_store_explicit(&network->may_hold, allowed, memory_order_relaxed);
}

/* For back ends: records a transfer's status in its batch. Only the first failure is kept. */
static inline void shim_batch_note(shim_batch *batch, int peer, coll_status status)
{
    if (status == COLL_OK || batch->failure)
        return;
    batch->failed_peer = peer;
    batch->failure = status;
}

/* For back ends: whether a message of `bytes` suits a receive that has `room`. If so, sets *length
 * unless that is NULL. */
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
