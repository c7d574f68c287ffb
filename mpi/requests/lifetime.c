#include "mpi/requests/lifetime.h"

#include "mpi/host/errors.h"
#include "mpi/requests/directory.h"
#include "runtime/progress/requests.h"
#include "runtime/teams/team.h"

#include <stdlib.h>

/* The host has a limited number of requests, so spare served requests beyond this many free their
 * handles. */
enum { MOST_SPARE_HANDLES = 1024 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static served_request *spare, *without_handle, *orphans, *made;
static int spare_count;
static void (*before_first)(void);

void served_requests_start(void (*prepare)(void))
{
    before_first = prepare;
}

void served_requests_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, before_first);
}

/* The caller must hold the lock. */
static void count_in_use(int change)
{
    atomic_store_explicit(&served_requests_in_use,
                          atomic_load_explicit(&served_requests_in_use, memory_order_relaxed) +
                              (size_t)change,
                          memory_order_relaxed);
}

static void push(served_request **list, served_request *own)
{
    own->next = *list;
    *list = own;
}

static served_request *pop(served_request **list)
{
    served_request *own = *list;
    if (own)
        *list = own->next;
    return own;
}

static void give_handle_back(served_request *own)
{
    MPI_Request handle = own->handle;
    atomic_store_explicit(&own->handle, MPI_REQUEST_NULL, memory_order_relaxed);
    PMPI_Request_free(&handle);
}

static void empty(served_request *own)
{
    if (own->request)
        coll_request_free(&own->request);
    own->request = NULL;
    own->state = SERVED_INACTIVE;
}

static ALWAYS_INLINE void recycle(served_request *own)
{
    empty(own);
    lock_if_threaded(&lock);
    count_in_use(-1);
    if (spare_count < MOST_SPARE_HANDLES) {
        spare_count++;
        push(&spare, own);
    } else {
        request_directory_remove(own);
        give_handle_back(own);
        push(&without_handle, own);
    }
    unlock_if_threaded(&lock);
}

static void reap_orphans(void)
{
    lock_if_threaded(&lock);
    served_request *list = orphans;
    orphans = NULL;
    unlock_if_threaded(&lock);
    for (served_request *own; (own = list);) {
        list = own->next;
        served_request_free(own);
    }
}

static served_request *allocate(void)
{
    served_request *own = calloc(1, sizeof *own);
    if (!own)
        return NULL;
    served_requests_prepare();
    own->handle = MPI_REQUEST_NULL;
    own->next_made = made;
    return made = own;
}

static bool give_handle(served_request *own)
{
    MPI_Request handle;
    if (PMPI_Recv_init(NULL, 0, MPI_BYTE, 0, 1, host_mpi.all, &handle) != MPI_SUCCESS)
        return false;
    atomic_store_explicit(&own->handle, handle, memory_order_relaxed);
    if (request_directory_add(own))
        return true;
    give_handle_back(own);
    return false;
}

static NEVER_INLINE served_request *make_served_request(void)
{
    reap_orphans();
    lock_if_threaded(&lock);
    served_request *own = without_handle ? pop(&without_handle) : allocate();
    if (own && !give_handle(own)) {
        push(&without_handle, own);
        own = NULL;
    }
    count_in_use(own != NULL);
    unlock_if_threaded(&lock);
    return own;
}

static served_request *take_served_request(void)
{
    lock_if_threaded(&lock);
    served_request *own = pop(&spare);
    if (own) {
        spare_count--;
        count_in_use(1);
    }
    unlock_if_threaded(&lock);
    return own ? own : make_served_request();
}

/* Raises the error on the request's communicator or, if that has been freed, on the world. */
static int raise_for(const served_request *own, int error)
{
    return error_raise(own->on->handle == own->comm ? own->comm : host_mpi.all, error);
}

static int launch(served_request *own, const operation *wanted)
{
    coll_status status =
        own->persistent
            ? operation_prepare(own->on->team, wanted, &own->request)
            : operation_start(communicator_team(own->on, wanted->collective, NONBLOCKING), wanted,
                              &own->request);
    return status == COLL_OK           ? MPI_SUCCESS
           : status == STATUS_FOR_HOST ? FOR_HOST
                                       : error_from_runtime(status);
}

int served_request_issue(communicator *on, const operation *wanted, bool persistent,
                         MPI_Request *handle)
{
    MPI_Comm comm = atomic_load_explicit(&on->handle, memory_order_relaxed);
    served_request *own = take_served_request();
    if (!own) {
        team_break(on->team, fail_for_memory());
        return error_raise(comm, no_memory());
    }
    own->on = on;
    own->comm = comm;
    own->persistent = persistent;
    int error = launch(own, wanted);
    if (error) {
        recycle(own);
        return error == FOR_HOST ? error : error_raise(comm, error);
    }
    own->state = persistent ? SERVED_INACTIVE : SERVED_RUNNING;
    *handle = atomic_load_explicit(&own->handle, memory_order_relaxed);
    return MPI_SUCCESS;
}

int served_request_start(served_request *own)
{
    if (!own->persistent || own->state != SERVED_INACTIVE)
        return raise_for(own, fail(MPI_ERR_REQUEST, "MPI_Start was given an active request"));
    coll_status status = coll_start(own->request);
    if (status)
        return raise_for(own, error_from_runtime(status));
    own->state = SERVED_RUNNING;
    return MPI_SUCCESS;
}

bool served_request_settle(served_request *own, bool wait)
{
    if (own->state != SERVED_RUNNING)
        return true;
    if (!wait && own->request && !request_is_done(own->request))
        return false;
    coll_status status = coll_wait(&own->request);
    own->error = status ? error_from_runtime(status) : MPI_SUCCESS;
    if (own->staged.input || own->staged.output)
        own->error = mirrors_close(&own->staged, own->error);
    own->state = SERVED_SETTLED;
    return true;
}

int served_request_conclude(served_request *own, MPI_Request *handle)
{
    int error = own->error ? raise_for(own, own->error) : MPI_SUCCESS;
    if (handle && own->persistent) {
        own->state = SERVED_INACTIVE;
    } else if (handle) {
        *handle = MPI_REQUEST_NULL;
        recycle(own);
    }
    return error;
}

void served_request_free(served_request *own)
{
    if (served_request_settle(own, false)) {
        recycle(own);
        return;
    }
    lock_if_threaded(&lock);
    push(&orphans, own);
    unlock_if_threaded(&lock);
}

void served_requests_stop(void)
{
    int complained = 0;
    teams_end_calls();
    request_directory_free();
    for (served_request *own; (own = made); free(own)) {
        made = own->next_made;
        /* Nobody will look at the results, and the buffers may be gone. */
        if (own->state == SERVED_RUNNING && coll_wait(&own->request) != COLL_OK && !complained++)
            say("a request that was never completed is given up: %s", coll_error_message());
        empty(own);
        if (own->handle != MPI_REQUEST_NULL)
            give_handle_back(own);
    }
    spare = without_handle = orphans = NULL;
    spare_count = 0;
}
