#include "mpi/layer/ticket.h"

#include "mpi/layer/errors.h"
#include "mpi/layer/host_progress.h"
#include "mpi/layer/ticket_directory.h"
#include "runtime/progress/requests.h"
#include "runtime/teams/team.h"

#include <stdlib.h>

/* The host has only so many requests, so it gets back the handles of any further spare tickets. */
enum { MOST_SPARE_HANDLES = 1024 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ticket *spare, *without_handle, *orphans, *made;
static int spare_count;

/* Under the lock. */
static void count_in_use(int change)
{
    atomic_store_explicit(&tickets_in_use,
                          atomic_load_explicit(&tickets_in_use, memory_order_relaxed) +
                              (size_t)change,
                          memory_order_relaxed);
}

static void push(ticket **list, ticket *own)
{
    own->next = *list;
    *list = own;
}

static ticket *pop(ticket **list)
{
    ticket *own = *list;
    if (own)
        *list = own->next;
    return own;
}

static void give_handle_back(ticket *own)
{
    MPI_Request handle = own->handle;
    atomic_store_explicit(&own->handle, MPI_REQUEST_NULL, memory_order_relaxed);
    PMPI_Request_free(&handle);
}

static void empty(ticket *own)
{
    if (own->request)
        coll_request_free(&own->request);
    own->request = NULL;
    if (own->stage.pieces)
        staging_free(&own->stage);
    own->state = TICKET_INACTIVE;
}

static void recycle(ticket *own)
{
    empty(own);
    lock_if_threaded(&lock);
    count_in_use(-1);
    if (spare_count < MOST_SPARE_HANDLES) {
        spare_count++;
        push(&spare, own);
    } else {
        ticket_directory_remove(own);
        give_handle_back(own);
        push(&without_handle, own);
    }
    unlock_if_threaded(&lock);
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

static ticket *allocate(void)
{
    ticket *own = calloc(1, sizeof *own);
    if (!own)
        return NULL;
    /* A program without requests of libcoll's does not pay for wrapped waits. */
    if (!made) {
        install_waits();
        install_fortran_waits();
        host_progress_include_requests();
    }
    own->handle = MPI_REQUEST_NULL;
    own->next_made = made;
    return made = own;
}

static bool give_handle(ticket *own)
{
    MPI_Request handle;
    if (PMPI_Recv_init(NULL, 0, MPI_BYTE, 0, 1, layer.self, &handle) != MPI_SUCCESS)
        return false;
    atomic_store_explicit(&own->handle, handle, memory_order_relaxed);
    if (ticket_directory_add(own))
        return true;
    give_handle_back(own);
    return false;
}

static NEVER_INLINE ticket *make_ticket(void)
{
    reap_orphans();
    lock_if_threaded(&lock);
    ticket *own = without_handle ? pop(&without_handle) : allocate();
    if (own && !give_handle(own)) {
        push(&without_handle, own);
        own = NULL;
    }
    count_in_use(own != NULL);
    unlock_if_threaded(&lock);
    return own;
}

static ticket *take_ticket(void)
{
    lock_if_threaded(&lock);
    ticket *own = pop(&spare);
    if (own) {
        spare_count--;
        count_in_use(1);
    }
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
    *handle = atomic_load_explicit(&own->handle, memory_order_relaxed);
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
    if (ticket_settle(own, false)) {
        recycle(own);
        return;
    }
    lock_if_threaded(&lock);
    push(&orphans, own);
    unlock_if_threaded(&lock);
}

void tickets_stop(void)
{
    int complained = 0;
    teams_end_calls();
    ticket_directory_free();
    for (ticket *own; (own = made); free(own)) {
        made = own->next_made;
        /* Nobody will look at the results, and the buffers may be gone. */
        if (own->state == TICKET_RUNNING && coll_wait(&own->request) != COLL_OK && !complained++)
            say("a request that was never completed is given up: %s", coll_error_message());
        empty(own);
        if (own->handle != MPI_REQUEST_NULL)
            give_handle_back(own);
    }
    spare = without_handle = orphans = NULL;
    spare_count = 0;
}
