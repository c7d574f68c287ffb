#include "mpi/host/shim.h"

#include "mpi/host/library.h"
#include "transport/network/markers.h"

#include <stdlib.h>

enum { MOST_TEAM_BITS = 13 };

/* A long message is sent as a series of full chunks and a last, shorter one, one at a time. So a
 * stream needs a dense copy of only one chunk. Most plans' segments just fit in a chunk. */
#define CHUNK_BYTES (2 * MIB + CACHE_LINE)

/* The dense copy of a stream's chunk. */
typedef struct packed_chunk {
    struct packed_chunk *next_abandoned;
    char data[];
} packed_chunk;

typedef struct transfer {
    shim_batch *batch;
    int peer, tag;
    bool receives, confirmed;
    char *data;
    const shim_stream *stream; /* used in place of `data` if not NULL */
    size_t bytes, *length, done;
    packed_chunk *packed;
} transfer;

typedef struct host_shim {
    shim base;
    pthread_mutex_t lock;
    MPI_Comm comm;
    int digest_bits;
    packed_chunk *abandoned; /* buffers of abandoned sends, which the host may still read */
    marker *markers;
    bool has_long; /* some transfer has several chunks, and may hold up later ones of its tag */
    /* The unfinished transfers, in arrays as MPI_Testsome takes them. One that is held up has no
     * request. */
    int count, room;
    transfer *transfers;
    MPI_Request *requests;
    MPI_Status *statuses;
    int *finished;
} host_shim;

/* Encodes a shim tag as an MPI tag. The source is left out, since MPI matches that itself. */
static int tag_bits(const host_shim *host, shim_tag tag)
{
    uint32_t digest = (uint32_t)tag.digest & ((1U << host->digest_bits) - 1);
    return (int)((tag.team << host->digest_bits | digest) * SHIM_STEPS + tag.step);
}

static bool grow(void *array, int room, size_t each)
{
    void *grown = reallocarray(*(void **)array, (size_t)room, each);
    if (grown)
        *(void **)array = grown;
    return grown;
}

static bool make_room(host_shim *host)
{
    if (host->count < host->room)
        return true;
    int room = more(2 * host->room, 32);
    if (!grow(&host->transfers, room, sizeof(transfer)) ||
        !grow(&host->requests, room, sizeof(MPI_Request)) ||
        !grow(&host->statuses, room, sizeof(MPI_Status)) ||
        !grow(&host->finished, room, sizeof(int)))
        return false;
    host->room = room;
    return true;
}

static void finish(host_shim *host, int index, coll_status status)
{
    transfer *done = &host->transfers[index];
    free(done->packed);
    shim_batch_note(done->batch, done->peer, status);
    atomic_fetch_sub_explicit(&done->batch->pending, 1, memory_order_release);
    done->batch = NULL;
}

static size_t next_chunk_bytes(const transfer *one)
{
    return smaller(one->bytes - one->done, CHUNK_BYTES);
}

static void post_chunk(host_shim *host, int index)
{
    transfer *one = &host->transfers[index];
    MPI_Request *request = &host->requests[index];
    size_t bytes = next_chunk_bytes(one);
    if (one->stream && !one->packed && !(one->packed = malloc(sizeof *one->packed + bytes))) {
        finish(host, index, COLL_ERROR_MEMORY);
        return;
    }
    char *data = one->stream ? one->packed->data : address_at(one->data, (ptrdiff_t)one->done);
    if (one->stream && !one->receives)
        one->stream->pack(one->stream, one->done, bytes, data);
    if (one->receives
            ? PMPI_Irecv(data, (int)bytes, MPI_BYTE, one->peer, one->tag, host->comm, request)
            : (one->confirmed ? PMPI_Issend : PMPI_Isend)(data, (int)bytes, MPI_BYTE, one->peer,
                                                          one->tag, host->comm, request))
        finish(host, index, COLL_ERROR_PEER);
}

/* Whether a transfer must wait for an earlier one with the same peer and tag, whose remaining
 * chunks would otherwise be confused with its own. */
static bool is_held_up(const host_shim *host, const transfer *one)
{
    for (const transfer *earlier = host->transfers; host->has_long && earlier < one; earlier++)
        if (earlier->batch && earlier->peer == one->peer && earlier->tag == one->tag &&
            earlier->receives == one->receives &&
            (next_chunk_bytes(earlier) == CHUNK_BYTES ||
             host->requests[earlier - host->transfers] == MPI_REQUEST_NULL))
            return true;
    return false;
}

static void finish_chunk(host_shim *host, int index, const MPI_Status *status, int error)
{
    transfer *one = &host->transfers[index];
    int bytes = (int)next_chunk_bytes(one);
    if (error) {
        PMPI_Error_class(error, &error);
        finish(host, index, error == MPI_ERR_TRUNCATE ? COLL_ERROR_MISMATCH : COLL_ERROR_PEER);
        return;
    }
    if (one->receives)
        PMPI_Get_count(status, MPI_BYTE, &bytes);
    if (one->receives && one->stream)
        one->stream->unpack(one->stream, one->done, (size_t)bytes, one->packed->data);
    one->done += (size_t)bytes;
    if (bytes != CHUNK_BYTES)
        finish(host, index,
               shim_accepts_length(one->done, one->bytes, one->length) ? COLL_OK
                                                                       : COLL_ERROR_MISMATCH);
}

static void drop_finished(host_shim *host)
{
    int kept = 0;
    for (int i = 0; i < host->count; i++)
        if (host->transfers[i].batch) {
            host->transfers[kept] = host->transfers[i];
            host->requests[kept++] = host->requests[i];
        }
    host->count = kept;
}

static void post_due_chunks(host_shim *host, int first)
{
    for (int i = first; i < host->count; i++)
        if (host->transfers[i].batch && host->requests[i] == MPI_REQUEST_NULL &&
            !is_held_up(host, &host->transfers[i]))
            post_chunk(host, i);
}

static bool test_transfers(host_shim *host)
{
    int found = 0, error = MPI_SUCCESS;
    if (host->count)
        error = PMPI_Testsome(host->count, host->requests, &found, host->finished, host->statuses);
    for (int i = 0; i < found; i++)
        finish_chunk(host, host->finished[i], &host->statuses[i],
                     error ? host->statuses[i].MPI_ERROR : 0);
    if (found && host->has_long)
        post_due_chunks(host, 0);
    if (found)
        drop_finished(host);
    return found > 0;
}

/* Turns a confirmed send into a marker's, if it can. Only a short one will do: the host may not
 * move a longer one once the program has left MPI. */
static void make_marker(host_shim *host, transfer *send, uint32_t team)
{
    if (send->stream || send->bytes > SHIM_LONGEST_SHORT)
        return;
    for (int polls = 0; polls < POLLS_FOR_MARKERS && markers_are_under_way(host->markers); polls++)
        test_transfers(host);
    marker *copy = marker_add(&host->markers, send->peer, team, send->data, send->bytes);
    if (copy) {
        send->batch = &copy->batch;
        send->data = copy->data;
    }
}

static void start(shim *self, transfer wanted, shim_tag tag)
{
    host_shim *host = (host_shim *)self;
    shim_batch *callers = wanted.batch;
    wanted.tag = tag_bits(host, tag);
    lock_if_threaded(&host->lock);
    if (make_room(host)) {
        if (wanted.confirmed)
            make_marker(host, &wanted, tag.team);
        host->has_long = (host->has_long && host->count) || wanted.bytes >= CHUNK_BYTES;
        host->requests[host->count] = MPI_REQUEST_NULL;
        host->transfers[host->count++] = wanted;
        atomic_fetch_add_explicit(&wanted.batch->pending, 1, memory_order_relaxed);
        post_due_chunks(host, host->count - 1);
        shim_batch_note(callers, wanted.peer, wanted.batch->failure);
        host->count -= !host->transfers[host->count - 1].batch;
    } else {
        shim_batch_note(callers, wanted.peer, COLL_ERROR_MEMORY);
    }
    unlock_if_threaded(&host->lock);
}

static void host_send(shim *self, shim_batch *batch, int peer, shim_tag tag, const void *data,
                      size_t bytes, bool confirmed)
{
    start(self,
          (transfer){batch, peer, .confirmed = confirmed, .data = (char *)data, .bytes = bytes},
          tag);
}

static void host_send_stream(shim *self, shim_batch *batch, int peer, shim_tag tag,
                             shim_stream *data, bool confirmed)
{
    start(self,
          (transfer){batch, peer, .confirmed = confirmed, .stream = data, .bytes = data->bytes},
          tag);
}

static void host_receive(shim *self, shim_batch *batch, shim_tag tag, void *data, size_t bytes,
                         size_t *length)
{
    start(self,
          (transfer){batch, tag.source, .receives = true, .data = data, .bytes = bytes,
                     .length = length},
          tag);
}

static void host_receive_stream(shim *self, shim_batch *batch, shim_tag tag, shim_stream *data,
                                size_t *length)
{
    start(self,
          (transfer){batch, tag.source, .receives = true, .stream = data, .bytes = data->bytes,
                     .length = length},
          tag);
}

static bool host_move(shim *self, shim_batch *batch)
{
    (void)batch;
    host_shim *host = (host_shim *)self;
    lock_if_threaded(&host->lock);
    bool moved = test_transfers(host);
    unlock_if_threaded(&host->lock);
    return moved;
}

static int host_probe(shim *self, shim_tag tag)
{
    const host_shim *host = (host_shim *)self;
    MPI_Status status;
    int found = false;
    PMPI_Iprobe(MPI_ANY_SOURCE, tag_bits(host, tag), host->comm, &found, &status);
    return found ? status.MPI_SOURCE : -1;
}

static int host_awaited_peers(shim *self, shim_batch *batch, int *peers, int most)
{
    host_shim *host = (host_shim *)self;
    int count = 0;
    lock_if_threaded(&host->lock);
    for (int i = 0; i < host->count && count < most; i++)
        if (host->transfers[i].batch == batch)
            peers[count++] = host->transfers[i].peer;
    unlock_if_threaded(&host->lock);
    return count;
}

static void host_abandon(shim *self, shim_batch *batch)
{
    host_shim *host = (host_shim *)self;
    lock_if_threaded(&host->lock);
    for (int i = 0; i < host->count; i++) {
        transfer *one = &host->transfers[i];
        if (one->batch != batch)
            continue;
        if (host->requests[i] != MPI_REQUEST_NULL && one->receives) {
            PMPI_Cancel(&host->requests[i]);
            PMPI_Wait(&host->requests[i], MPI_STATUS_IGNORE);
        } else if (host->requests[i] != MPI_REQUEST_NULL) {
            PMPI_Request_free(&host->requests[i]);
            if (one->packed) {
                one->packed->next_abandoned = host->abandoned;
                host->abandoned = one->packed;
                one->packed = NULL;
            }
        }
        finish(host, i, COLL_OK);
    }
    drop_finished(host);
    unlock_if_threaded(&host->lock);
}

static void host_close(shim *self)
{
    host_shim *host = (host_shim *)self;
    test_transfers(host);
    if (!markers_are_under_way(host->markers))
        markers_free(host->markers);
    while (host->count)
        host_abandon(self, host->transfers[0].batch);
    host_mpi.for_own_calls = host_mpi.all;
    PMPI_Comm_free(&host->comm);
    free(host->transfers);
    free(host->requests);
    free(host->statuses);
    free(host->finished);
}

coll_status host_shim_open(shim **opened)
{
    static host_shim host = {.base = {.send = host_send,
                                      .receive = host_receive,
                                      .send_stream = host_send_stream,
                                      .receive_stream = host_receive_stream,
                                      .progress = host_move,
                                      .probe = host_probe,
                                      .awaited_peers = host_awaited_peers,
                                      .abandon = host_abandon,
                                      .close = host_close,
                                      .name = "host",
                                      .calls_host = true},
                             .lock = PTHREAD_MUTEX_INITIALIZER};
    /* Unlike a dup, this leaves alone the attributes that a profiler has set. */
    MPI_Group all;
    PMPI_Comm_group(host_mpi.all, &all);
    int error = PMPI_Comm_create(host_mpi.all, all, &host.comm);
    PMPI_Group_free(&all);
    if (error)
        return fail(COLL_ERROR_SYSTEM, "the MPI library cannot copy MPI_COMM_WORLD");
    PMPI_Comm_set_errhandler(host.comm, MPI_ERRORS_RETURN);
    host_mpi.for_own_calls = host.comm;
    int *highest_tag, found;
    PMPI_Comm_get_attr(host_mpi.all, MPI_TAG_UB, &highest_tag, &found);
    enum { LEAST_HIGHEST_TAG = 32767 };
    /* The team number gets at most half of the tag bits. Communicators for which no number is left
     * are served by the host. */
    int bits = 63 - __builtin_clzll(((uint64_t)(found ? *highest_tag : LEAST_HIGHEST_TAG) + 1) /
                                    SHIM_STEPS);
    int team_bits = fewer(MOST_TEAM_BITS, (bits + 1) / 2);
    host.digest_bits = bits - team_bits;
    host.base.teams = (1U << team_bits) - 1;
    host.base.bars_helper = !host_mpi.admits_helper;
    *opened = &host.base;
    return COLL_OK;
}
