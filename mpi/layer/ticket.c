#include "mpi/layer/ticket.h"

#include "mpi/layer/errors.h"
#include "runtime/request.h"

#include <stdlib.h>

_Atomic(ticket_directory *) tickets;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ticket *spare, *orphans;
static size_t ticket_count;

static size_t places_in(const ticket_directory *all)
{
    return all ? (size_t)1 << all->bits : 0;
}

static void enter(ticket_directory *all, ticket *own)
{
    size_t place = handle_hash((uintptr_t)own->handle, all->bits);
    while (all->places[place])
        place = (place + 1) % places_in(all);
    all->places[place] = own;
}

/* Keeps the table sparse, so that a host's request is told from ours at the first look. */
static bool make_room(void)
{
    ticket_directory *old = tickets;
    if (8 * ticket_count < places_in(old))
        return true;
    int bits = old ? old->bits + 2 : 7;
    ticket_directory *grown = calloc(1, sizeof *grown + (sizeof *grown->places << bits));
    if (!grown)
        return false;
    /* A program without requests of libcoll's does not pay for wrapped waits. */
    if (!old) {
        install_waits();
        install_fortran_waits();
    }
    grown->bits = bits;
    grown->older = old;
    for (size_t place = 0; place < places_in(old); place++)
        if (old->places[place])
            enter(grown, old->places[place]);
    tickets = grown;
    return true;
}

static void push(ticket **list, ticket *own)
{
    lock_if_threaded(&lock);
    own->next = *list;
    *list = own;
    unlock_if_threaded(&lock);
}

static void recycle(ticket *own)
{
    if (own->request)
        coll_request_free(&own->request);
    own->request = NULL;
    if (own->stage.pieces)
        staging_free(&own->stage);
    own->state = TICKET_INACTIVE;
    push(&spare, own);
}

static void reap_orphans(void)
{
    lock_if_threaded(&lock);
    ticket *list = orphans;
    orphans = NULL;
    unlock_if_threaded(&lock);
    for (ticket *own; (own = list);) {
        list = own->next;
        ticket_free(own);
    }
}

static NEVER_INLINE ticket *make_ticket(void)
{
    reap_orphans();
    ticket *own = calloc(1, sizeof *own);
    if (!own || PMPI_Recv_init(NULL, 0, MPI_BYTE, 0, 1, layer.self, &own->handle) != MPI_SUCCESS) {
        free(own);
        return NULL;
    }
    lock_if_threaded(&lock);
    bool fits = make_room();
    if (fits) {
        enter(tickets, own);
        ticket_count++;
    }
    unlock_if_threaded(&lock);
    if (fits)
        return own;
    PMPI_Request_free(&own->handle);
    free(own);
    return NULL;
}

static ticket *take_ticket(void)
{
    lock_if_threaded(&lock);
    ticket *own = spare;
    if (own)
        spare = own->next;
    unlock_if_threaded(&lock);
    return own ? own : make_ticket();
}

/* The communicator may have been freed since the call. */
static int raise_for(const ticket *own, int error)
{
    return error_raise(own->on->handle == own->comm ? own->comm : MPI_COMM_WORLD, error);
}

static int launch(ticket *own, const operation *wanted)
{
    if (own->stage.count) {
        int error = own->persistent ? MPI_SUCCESS : staging_pack(&own->stage);
        if (error || (error = staging_hold_types(&own->stage)))
            return error;
    }
    coll_status status = own->persistent ? operation_prepare(own->on->team, wanted, &own->request)
                                         : operation_start(own->on->team, wanted, &own->request);
    return status == COLL_OK           ? MPI_SUCCESS
           : status == STATUS_FOR_HOST ? FOR_HOST
                                       : error_from_runtime(status);
}

int ticket_issue(communicator *on, const operation *wanted, staging *stage, bool persistent,
                 MPI_Request *handle)
{
    MPI_Comm comm = atomic_load_explicit(&on->handle, memory_order_relaxed);
    ticket *own = take_ticket();
    if (!own) {
        if (stage)
            staging_free(stage);
        team_break(on->team, fail_for_memory());
        return error_raise(comm, no_memory());
    }
    own->on = on;
    own->comm = comm;
    own->persistent = persistent;
    if (stage)
        own->stage = *stage;
    int error = launch(own, wanted);
    if (error) {
        recycle(own);
        return error == FOR_HOST ? error : error_raise(comm, error);
    }
    own->state = persistent ? TICKET_INACTIVE : TICKET_RUNNING;
    *handle = own->handle;
    return MPI_SUCCESS;
}

int ticket_start(ticket *own)
{
    if (!own->persistent || own->state != TICKET_INACTIVE)
        return raise_for(own, fail(MPI_ERR_REQUEST, "MPI_Start was given an active request"));
    int error = staging_pack(&own->stage);
    coll_status status = error ? COLL_OK : coll_start(own->request);
    if (error || status)
        return raise_for(own, error ? error : error_from_runtime(status));
    own->state = TICKET_RUNNING;
    return MPI_SUCCESS;
}

bool ticket_settle(ticket *own, bool wait)
{
    if (own->state != TICKET_RUNNING)
        return true;
    if (!wait && own->request && !request_is_done(own->request))
        return false;
    coll_status status = coll_wait(&own->request);
    own->error = status             ? error_from_runtime(status)
                 : own->stage.count ? staging_unpack(&own->stage)
                                    : MPI_SUCCESS;
    own->state = TICKET_SETTLED;
    return true;
}

int ticket_conclude(ticket *own, MPI_Request *handle)
{
    int error = own->error ? raise_for(own, own->error) : MPI_SUCCESS;
    if (handle && own->persistent) {
        own->state = TICKET_INACTIVE;
    } else if (handle) {
        *handle = MPI_REQUEST_NULL;
        recycle(own);
    }
    return error;
}

void ticket_free(ticket *own)
{
    if (ticket_settle(own, false))
        recycle(own);
    else
        push(&orphans, own);
}

void tickets_stop(void)
{
    ticket_directory *all = tickets;
    tickets = NULL;
    for (size_t place = 0; place < places_in(all); place++) {
        ticket *own = all->places[place];
        if (!own)
            continue;
        ticket_settle(own, true);
        recycle(own);
        PMPI_Request_free(&own->handle);
        spare = NULL;
        free(own);
    }
    orphans = NULL;
    for (ticket_directory *older; all; all = older) {
        older = all->older;
        free(all);
    }
}
