#include "mpi/host/shim.h"

#include "mpi/host/large_count.h"
#include "mpi/host/library.h"

#include <stdlib.h>

enum { MOST_TEAM_BITS = 13 };

typedef struct transfer {
    shim_batch *batch;
    size_t bytes;
    int peer;
    bool receives;
} transfer;

typedef struct host_shim {
    shim base;
    pthread_mutex_t lock;
    MPI_Comm comm;
    int digest_bits;
    /* The unfinished transfers, in arrays as MPI_Testsome takes them. */
    int count, room;
    transfer *transfers;
    MPI_Request *requests;
    MPI_Status *statuses;
    int *finished;
} host_shim;

/* The source is MPI's to match. */
static int tag_bits(const host_shim *host, shim_tag tag)
{
    uint32_t digest = (uint32_t)tag.digest & ((1U << host->digest_bits) - 1);
    return (int)((tag.team << host->digest_bits | digest) * SHIM_STEPS + tag.step);
}

static void record(shim_batch *batch, int peer, coll_status status)
{
    if (status == COLL_OK || batch->failure)
        return;
    batch->failed_peer = peer;
    batch->failure = status;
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

static void post(host_shim *host, transfer wanted, shim_tag tag, void *data, bool confirmed)
{
    large_count all = large_count_of(wanted.bytes, MPI_BYTE);
    lock_if_threaded(&host->lock);
    coll_status status = COLL_ERROR_MEMORY;
    if (make_room(host)) {
        MPI_Request *request = &host->requests[host->count];
        int bits = tag_bits(host, tag);
        int error =
            wanted.receives
                ? PMPI_Irecv(data, all.count, all.type, wanted.peer, bits, host->comm, request)
                : (confirmed ? PMPI_Issend : PMPI_Isend)(data, all.count, all.type, wanted.peer,
                                                         bits, host->comm, request);
        status = error ? COLL_ERROR_PEER : COLL_OK;
    }
    if (status == COLL_OK) {
        host->transfers[host->count++] = wanted;
        atomic_fetch_add_explicit(&wanted.batch->pending, 1, memory_order_relaxed);
    }
    record(wanted.batch, wanted.peer, status);
    unlock_if_threaded(&host->lock);
    large_count_free(&all);
}

static void host_send(shim *self, shim_batch *batch, int peer, shim_tag tag, const void *data,
                      size_t bytes, bool confirmed)
{
    post((host_shim *)self, (transfer){batch, bytes, peer, false}, tag, (void *)data, confirmed);
}

static void host_receive(shim *self, shim_batch *batch, shim_tag tag, void *data, size_t bytes)
{
    post((host_shim *)self, (transfer){batch, bytes, tag.source, true}, tag, data, false);
}

static coll_status outcome(const transfer *done, const MPI_Status *status, int error)
{
    if (error) {
        PMPI_Error_class(error, &error);
        return error == MPI_ERR_TRUNCATE ? COLL_ERROR_MISMATCH : COLL_ERROR_PEER;
    }
    MPI_Count bytes = (MPI_Count)done->bytes;
    if (done->receives)
        PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
    return (size_t)bytes == done->bytes ? COLL_OK : COLL_ERROR_MISMATCH;
}

static void finish(host_shim *host, int index, coll_status status)
{
    transfer *done = &host->transfers[index];
    record(done->batch, done->peer, status);
    atomic_fetch_sub_explicit(&done->batch->pending, 1, memory_order_release);
    done->batch = NULL;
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

static bool host_move(shim *self, shim_batch *batch)
{
    (void)batch;
    host_shim *host = (host_shim *)self;
    int found = 0, error = MPI_SUCCESS;
    lock_if_threaded(&host->lock);
    if (host->count)
        error = PMPI_Testsome(host->count, host->requests, &found, host->finished, host->statuses);
    for (int i = 0; i < found; i++) {
        const MPI_Status *status = &host->statuses[i];
        int index = host->finished[i];
        finish(host, index,
               outcome(&host->transfers[index], status, error ? status->MPI_ERROR : 0));
    }
    if (found > 0)
        drop_finished(host);
    unlock_if_threaded(&host->lock);
    return found > 0;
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
        if (host->transfers[i].batch != batch)
            continue;
        if (host->transfers[i].receives) {
            PMPI_Cancel(&host->requests[i]);
            PMPI_Wait(&host->requests[i], MPI_STATUS_IGNORE);
        } else {
            PMPI_Request_free(&host->requests[i]);
        }
        finish(host, i, COLL_OK);
    }
    drop_finished(host);
    unlock_if_threaded(&host->lock);
}

static void host_close(shim *self)
{
    host_shim *host = (host_shim *)self;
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
    /* The teams get at most half of the bits. Communicators beyond them stay with the library. */
    int bits = 63 - __builtin_clzll(((uint64_t)(found ? *highest_tag : LEAST_HIGHEST_TAG) + 1) /
                                    SHIM_STEPS);
    int team_bits = fewer(MOST_TEAM_BITS, (bits + 1) / 2);
    host.digest_bits = bits - team_bits;
    host.base.teams = (1U << team_bits) - 1;
    host.base.bars_helper = !host_mpi.admits_helper;
    *opened = &host.base;
    return COLL_OK;
}
