#include "mpi/layer/waits.h"

#include "mpi/layer/errors.h"
#include "mpi/layer/host_progress.h"
#include "runtime/backoff.h"
#include "runtime/request.h"

static MPI_Status empty_status;

typedef int all_function(int, MPI_Request *, int *, MPI_Status *);
typedef int any_function(int, MPI_Request *, int *, int *, MPI_Status *);
static int serve_MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses);
static int serve_MPI_Start(MPI_Request *request);
static int serve_MPI_Wait(MPI_Request *request, MPI_Status *status);
static int serve_MPI_Test(MPI_Request *request, int *flag, MPI_Status *status);
static all_function serve_MPI_Testall, serve_MPI_Request_get_status_all;
static any_function serve_MPI_Testany, serve_MPI_Request_get_status_any;
static any_function serve_MPI_Testsome, serve_MPI_Request_get_status_some;

/* A list's active tickets, chained in order, and whether the host has a part in it. */
typedef struct sorted {
    ticket *active;
    bool has_others;
} sorted;

static sorted sort(const completion *wanted)
{
    sorted list = {0};
    for (int i = wanted->count - 1; i >= 0; i--) {
        ticket *own = ticket_of(wanted->requests[i]);
        list.has_others |= !own && wanted->requests[i] != MPI_REQUEST_NULL;
        if (own && own->state != TICKET_INACTIVE) {
            own->index = i;
            own->next = list.active;
            list.active = own;
        }
    }
    return list;
}

static void set_empty(MPI_Status *statuses, int index)
{
    if (statuses != MPI_STATUSES_IGNORE)
        statuses[index] = empty_status;
}

static int conclude(const completion *wanted, ticket *own)
{
    return ticket_conclude(own, wanted->manner == PEEK ? NULL : &wanted->requests[own->index]);
}

/* Adds a ticket's error to a call's. The first failure gives all `count` statuses a code. */
static int add_error(int so_far, int error, MPI_Status *statuses, int index, int count)
{
    if (!error)
        return so_far;
    if (statuses != MPI_STATUSES_IGNORE) {
        for (int i = 0; !so_far && i < count; i++)
            statuses[i].MPI_ERROR = MPI_SUCCESS;
        statuses[index].MPI_ERROR = error;
    }
    return MPI_ERR_IN_STATUS;
}

/* Tests the host's requests for as long as a collective is under way, and then waits for them. The
 * host drives some, such as MPICH's for files, only in calls that list them. */
static int wait_for_others(const completion *c)
{
    int done = false, error = MPI_SUCCESS;
    for (backoff wait = {0}; requests_are_active(); backoff_pause(&wait))
        if ((error = NEXT(MPI_Testall)(c->count, c->requests, &done, c->statuses)) || done)
            return error;
    return NEXT(MPI_Waitall)(c->count, c->requests, c->statuses);
}

static int look_at_all(const completion *c, sorted list, bool *done)
{
    int error = c->manner == WAIT && list.has_others ? wait_for_others(c) : MPI_SUCCESS;
    for (ticket *own = list.active; own; own = own->next)
        if (!ticket_settle(own, c->manner == WAIT))
            return MPI_SUCCESS;
    int flag = true;
    if (!list.has_others)
        for (int i = 0; i < c->count; i++)
            set_empty(c->statuses, i);
    else if (c->manner != WAIT)
        error = (c->manner == TEST ? NEXT(MPI_Testall) : NEXT(MPI_Request_get_status_all))(
            c->count, c->requests, &flag, c->statuses);
    *done = flag;
    for (ticket *own = list.active, *next; own && (flag || error); own = next) {
        int index = own->index;
        next = own->next;
        error = add_error(error, conclude(c, own), c->statuses, index, c->count);
    }
    return error;
}

static int look_at_any(const completion *c, sorted list, bool *done)
{
    bool is_all_there_is = !list.has_others && !list.active->next;
    for (ticket *own = list.active; own; own = own->next)
        if (ticket_settle(own, c->manner == WAIT && is_all_there_is)) {
            *done = true;
            *c->found = own->index;
            set_empty(c->statuses, 0);
            return conclude(c, own);
        }
    *c->found = MPI_UNDEFINED;
    if (!list.has_others)
        return MPI_SUCCESS;
    int flag = false;
    int error = (c->manner == PEEK ? NEXT(MPI_Request_get_status_any) : NEXT(MPI_Testany))(
        c->count, c->requests, c->found, &flag, c->statuses);
    *done = flag && *c->found != MPI_UNDEFINED;
    return error;
}

static int look_at_some(const completion *c, sorted list, bool *done)
{
    int error = MPI_SUCCESS, found = 0;
    if (list.has_others)
        error = (c->manner == PEEK ? NEXT(MPI_Request_get_status_some) : NEXT(MPI_Testsome))(
            c->count, c->requests, &found, c->indices, c->statuses);
    if (found == MPI_UNDEFINED)
        found = 0;
    for (ticket *own = list.active, *next; own; own = next) {
        next = own->next;
        if (!ticket_settle(own, false))
            continue;
        c->indices[found] = own->index;
        set_empty(c->statuses, found);
        error = add_error(error, conclude(c, own), c->statuses, found, found);
        found++;
    }
    *c->found = found;
    *done = found > 0;
    return error;
}

/* A program that polls a long list would otherwise pay for all of it in each call. So the search
 * goes on from where this thread last found an unfinished ticket, in whatever list. */
static bool finds_unfinished_ticket(const completion *wanted)
{
    static _Thread_local int last_found;
    for (int i = last_found < wanted->count ? last_found : 0; i < wanted->count; i++) {
        ticket *own = ticket_of(wanted->requests[i]);
        if (own && !ticket_settle(own, false)) {
            last_found = i;
            return true;
        }
    }
    last_found = 0;
    return false;
}

/* Spares a program that takes its requests one by one the sorting of all the rest. */
static sorted sort_up_to_first_settled(const completion *wanted)
{
    for (int i = 0; i < wanted->count; i++) {
        ticket *own = ticket_of(wanted->requests[i]);
        if (own && own->state != TICKET_INACTIVE) {
            if (!ticket_settle(own, false))
                break;
            own->index = i;
            own->next = NULL;
            return (sorted){own};
        }
    }
    return sort(wanted);
}

static int look_until_done(const completion *wanted, bool *done)
{
    static int (*const looks[])(const completion *, sorted, bool *) = {
        [ALL] = look_at_all, [ANY] = look_at_any, [SOME] = look_at_some};
    sorted list = wanted->amount == ANY ? sort_up_to_first_settled(wanted) : sort(wanted);
    for (backoff wait = {0};; backoff_pause(&wait)) {
        int error = looks[wanted->amount](wanted, list, done);
        if (error || *done || wanted->manner != WAIT)
            return error;
    }
}

int requests_complete(completion wanted)
{
    int ignored, error = MPI_SUCCESS;
    if (!wanted.found)
        wanted.found = &ignored;
    if (requests_are_active())
        requests_progress();
    bool done = false;
    if (wanted.amount != ALL || wanted.manner == WAIT || !finds_unfinished_ticket(&wanted))
        error = look_until_done(&wanted, &done);
    /* A program that polls expects the host's messages to move, and its core to be shared. */
    if (!done && !error)
        backoff_once();
    if (wanted.flag)
        *wanted.flag = done;
    return error;
}

int requests_start(int count, MPI_Request *requests)
{
    int error = MPI_SUCCESS;
    for (int i = 0; !error && i < count; i++)
        error = serve_MPI_Start(&requests[i]);
    return error;
}

static inline bool lists_ticket(int count, const MPI_Request *requests, ticket_state at_least)
{
    if (!tickets_are_in_use() || !requests)
        return false;
    for (int i = 0; i < count; i++) {
        const ticket *own = ticket_of(requests[i]);
        if (own && own->state >= at_least)
            return true;
    }
    return false;
}

static inline bool is_ours(int count, const MPI_Request *requests)
{
    return lists_ticket(count, requests, TICKET_RUNNING);
}

/* Before a wait for the host's requests alone: returns if a test ends it, while libcoll's move. */
#define TEST_WHILE_REQUESTS_NEED_US(test, ended)                                                   \
    for (backoff wait = {0}; host_would_stall_requests(); backoff_pause(&wait)) {                  \
        int error = (test);                                                                        \
        if (error || (ended))                                                                      \
            return error;                                                                          \
    }

int request_wait_for_host(MPI_Request *request, MPI_Status *status)
{
    int done;
    TEST_WHILE_REQUESTS_NEED_US(NEXT(MPI_Test)(request, &done, status), done)
    return NEXT(MPI_Wait)(request, status);
}

static int serve_MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    ticket *own = request ? ticket_of(*request) : NULL;
    if (!own || own->state == TICKET_INACTIVE)
        return request_wait_for_host(request, status);
    ticket_settle(own, true);
    set_empty(status, 0);
    return ticket_conclude(own, request);
}

static int serve_MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    if (is_ours(1, request))
        return requests_complete((completion){ANY, TEST, 1, request, flag, .statuses = status});
    before_test_by_host();
    return NEXT(MPI_Test)(request, flag, status);
}

static int serve_MPI_Request_get_status(MPI_Request request, int *flag, MPI_Status *status)
{
    if (is_ours(1, &request))
        return requests_complete((completion){ANY, PEEK, 1, &request, flag, .statuses = status});
    before_test_by_host();
    return NEXT(MPI_Request_get_status)(request, flag, status);
}

static int serve_MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses)
{
    if (is_ours(count, requests))
        return requests_complete((completion){ALL, WAIT, count, requests, .statuses = statuses});
    int done;
    TEST_WHILE_REQUESTS_NEED_US(NEXT(MPI_Testall)(count, requests, &done, statuses), done)
    return NEXT(MPI_Waitall)(count, requests, statuses);
}

static int serve_MPI_Waitany(int count, MPI_Request *requests, int *index, MPI_Status *status)
{
    if (is_ours(count, requests))
        return requests_complete(
            (completion){ANY, WAIT, count, requests, .found = index, .statuses = status});
    int done;
    TEST_WHILE_REQUESTS_NEED_US(NEXT(MPI_Testany)(count, requests, index, &done, status), done)
    return NEXT(MPI_Waitany)(count, requests, index, status);
}

static int serve_MPI_Waitsome(int count, MPI_Request *requests, int *found, int *indices,
                              MPI_Status *statuses)
{
    if (is_ours(count, requests))
        return requests_complete((completion){SOME, WAIT, count, requests, .found = found,
                                              .indices = indices, .statuses = statuses});
    TEST_WHILE_REQUESTS_NEED_US(NEXT(MPI_Testsome)(count, requests, found, indices, statuses),
                                *found != 0)
    return NEXT(MPI_Waitsome)(count, requests, found, indices, statuses);
}

#define ALL_FORM(symbol, manner)                                                                   \
    static int serve_##symbol(int count, MPI_Request *requests, int *flag, MPI_Status *statuses)   \
    {                                                                                              \
        if (is_ours(count, requests))                                                              \
            return requests_complete(                                                              \
                (completion){ALL, manner, count, requests, flag, .statuses = statuses});           \
        before_test_by_host();                                                                     \
        return NEXT(symbol)(count, requests, flag, statuses);                                      \
    }
ALL_FORM(MPI_Testall, TEST)
ALL_FORM(MPI_Request_get_status_all, PEEK)

/* `second` is the flag for ANY, and the indices for SOME. */
#define PICKING_FORM(symbol, amount, manner, second)                                               \
    static int serve_##symbol(int count, MPI_Request *requests, int *found, int *answer,           \
                              MPI_Status *statuses)                                                \
    {                                                                                              \
        if (is_ours(count, requests))                                                              \
            return requests_complete((completion){amount, manner, count, requests, .found = found, \
                                                  .second = answer, .statuses = statuses});        \
        before_test_by_host();                                                                     \
        return NEXT(symbol)(count, requests, found, answer, statuses);                             \
    }
PICKING_FORM(MPI_Testany, ANY, TEST, flag)
PICKING_FORM(MPI_Request_get_status_any, ANY, PEEK, flag)
PICKING_FORM(MPI_Testsome, SOME, TEST, indices)
PICKING_FORM(MPI_Request_get_status_some, SOME, PEEK, indices)

static int serve_MPI_Start(MPI_Request *request)
{
    ticket *own = request ? ticket_of(*request) : NULL;
    return own ? ticket_start(own) : NEXT(MPI_Start)(request);
}

static int serve_MPI_Startall(int count, MPI_Request *requests)
{
    return lists_ticket(count, requests, TICKET_INACTIVE) ? requests_start(count, requests)
                                                          : NEXT(MPI_Startall)(count, requests);
}

static int serve_MPI_Request_free(MPI_Request *request)
{
    ticket *own = request ? ticket_of(*request) : NULL;
    if (!own)
        return NEXT(MPI_Request_free)(request);
    ticket_free(own);
    *request = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}

void install_waits(void)
{
    MPI_Request none = MPI_REQUEST_NULL;
    PMPI_Wait(&none, &empty_status);
    empty_status.MPI_ERROR = MPI_SUCCESS;
#define INSTALL_IN_C(Name, name, words) INSTALL(MPI_##Name, words)
    REQUEST_CALLS(INSTALL_IN_C)
}
