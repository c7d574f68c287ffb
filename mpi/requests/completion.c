#include "mpi/requests/completion.h"

#include "mpi/host/dispatch.h"
#include "mpi/host/errors.h"
#include "mpi/host/progress.h"
#include "runtime/progress/requests.h"
#include "runtime/waiting/backoff.h"
#include "runtime/waiting/waiting.h"

/* Scanning a long list advances no request. So that n requests do not take n scans, each scan comes
 * with a period of progress in proportion to the list. The times below are seconds per entry. */
enum { LONG_LIST = 64 };
#define PROGRESS_FOR_A_SERVED_REQUEST 100e-9
#define PROGRESS_FOR_AN_ENTRY 10e-9
#define BETWEEN_SCANS_OF_TESTALL 500e-9

static MPI_Status empty_status;

/* The next definition of `symbol` after libcoll's, cast to the type of the function `like`. */
#define BEHIND(symbol, like)                                                                       \
    ((__typeof__(&(like)))atomic_load_explicit(&dispatch.next[ENTRY_##symbol],                     \
                                               memory_order_relaxed))
#define HOSTS(symbol) BEHIND(symbol, symbol)
#define TEST_OR_PEEK(c, amount)                                                                    \
    ((c)->manner == PEEK ? BEHIND(MPI_Request_get_status_##amount, MPI_Test##amount)               \
                         : HOSTS(MPI_Test##amount))

void completion_start(void)
{
    MPI_Request none = MPI_REQUEST_NULL;
    PMPI_Wait(&none, &empty_status);
    empty_status.MPI_ERROR = MPI_SUCCESS;
}

static void progress_for_served_requests(backoff *wait, int count)
{
    if (count < LONG_LIST)
        return;
    for (double until = seconds_now() + count * PROGRESS_FOR_A_SERVED_REQUEST;
         requests_are_active() && seconds_now() < until;)
        backoff_pause(wait);
}

/* Polls both libraries for a time in proportion to the list. It does not yield the core, since the
 * host may take only one of the waiting messages in each poll. */
static void progress_for_entries(int count)
{
    if (count < LONG_LIST)
        return;
    for (double until = seconds_now() + count * PROGRESS_FOR_AN_ENTRY;
         requests_are_active() && seconds_now() < until;) {
        requests_try_progress();
        host_progress(false);
    }
}

static void pause_after_scan(backoff *wait, int count, bool polled_host)
{
    if (polled_host)
        backoff_pause_between_polls(wait);
    else
        backoff_pause(wait);
    progress_for_entries(count);
}

/* MPI_Testsome polls once, and may find one message where MPI_Waitsome would have found many. */
static void gather_some(const completion *c)
{
    if (c->amount == SOME && c->manner == WAIT)
        progress_for_entries(c->count);
}

static int test_by_host(const completion *c, int *done)
{
    if (c->amount == ALL)
        return HOSTS(MPI_Testall)(c->count, c->requests, done, c->statuses);
    if (!c->found)
        return HOSTS(MPI_Test)(c->requests, done, c->statuses);
    if (c->amount == ANY)
        return HOSTS(MPI_Testany)(c->count, c->requests, c->found, done, c->statuses);
    int error = HOSTS(MPI_Testsome)(c->count, c->requests, c->found, c->indices, c->statuses);
    *done = !error && *c->found != 0;
    return error;
}

static int wait_by_host(const completion *c)
{
    if (c->amount == ALL)
        return HOSTS(MPI_Waitall)(c->count, c->requests, c->statuses);
    if (!c->found)
        return HOSTS(MPI_Wait)(c->requests, c->statuses);
    if (c->amount == ANY)
        return HOSTS(MPI_Waitany)(c->count, c->requests, c->found, c->statuses);
    return HOSTS(MPI_Waitsome)(c->count, c->requests, c->found, c->indices, c->statuses);
}

int requests_wait_for_host(completion wanted)
{
    if (host_would_stall_requests())
        gather_some(&wanted);
    for (backoff wait = {0}; host_would_stall_requests();
         pause_after_scan(&wait, wanted.count, true)) {
        int done = false, error = test_by_host(&wanted, &done);
        if (error || done)
            return error;
    }
    return wait_by_host(&wanted);
}

/* A list's active served requests, chained in order, and whether the host has a part in it. */
typedef struct sorted {
    served_request *active;
    int running;
    bool has_others;
} sorted;

static sorted sort(const completion *wanted)
{
    sorted list = {0};
    for (int i = wanted->count - 1; i >= 0; i--) {
        served_request *own = served_request_of(wanted->requests[i]);
        list.has_others |= !own && wanted->requests[i] != MPI_REQUEST_NULL;
        if (own && own->state != SERVED_INACTIVE) {
            own->index = i;
            own->next = list.active;
            list.active = own;
            list.running += own->state == SERVED_RUNNING;
        }
    }
    return list;
}

static void set_empty(MPI_Status *statuses, int index)
{
    if (statuses != MPI_STATUSES_IGNORE)
        statuses[index] = empty_status;
}

static int conclude(const completion *wanted, served_request *own)
{
    return served_request_conclude(own,
                                   wanted->manner == PEEK ? NULL : &wanted->requests[own->index]);
}

/* Merges a served request's error into the call's. The first failure also sets MPI_ERROR in all
 * `count` statuses, as MPI_ERR_IN_STATUS requires. */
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

/* MPICH drives some requests, such as those for files, only in calls that list them. So the host
 * tests the list, with a request that is not complete in place of the unfinished served request. */
static int drive_others(const completion *c, const served_request *unfinished)
{
    int flag;
    if (c->manner == PEEK)
        return TEST_OR_PEEK(c, all)(c->count, c->requests, &flag, c->statuses);
    MPI_Request *entry = &c->requests[unfinished->index], handle = *entry;
    *entry = host_request_start_endless();
    int error = HOSTS(MPI_Testall)(c->count, c->requests, &flag, c->statuses);
    host_request_end(entry);
    *entry = handle;
    return error;
}

static int look_at_all(const completion *c, sorted list, bool *done)
{
    int error = c->manner == WAIT && list.has_others ? requests_wait_for_host(*c) : MPI_SUCCESS;
    for (served_request *own = list.active; own; own = own->next)
        if (!served_request_settle(own, c->manner == WAIT))
            return list.has_others && host_mpi.drives_listed_requests ? drive_others(c, own)
                                                                      : MPI_SUCCESS;
    int flag = true;
    if (!list.has_others)
        for (int i = 0; i < c->count; i++)
            set_empty(c->statuses, i);
    else if (c->manner != WAIT)
        error = TEST_OR_PEEK(c, all)(c->count, c->requests, &flag, c->statuses);
    *done = flag;
    for (served_request *own = list.active, *next; own && (flag || error); own = next) {
        int index = own->index;
        next = own->next;
        error = add_error(error, conclude(c, own), c->statuses, index, c->count);
    }
    return error;
}

/* As in the host, the first of the complete requests is taken. Otherwise a collective that is
 * always ready would keep a message before it in the list from ever being seen. */
static int look_at_any(const completion *c, sorted list, bool *done)
{
    served_request *own = list.active;
    bool is_all_there_is = !list.has_others && own && !own->next;
    while (own && !served_request_settle(own, c->manner == WAIT && is_all_there_is))
        own = own->next;
    *c->found = MPI_UNDEFINED;
    int before = own ? own->index : c->count, flag = false, error = MPI_SUCCESS;
    if (list.has_others && before > 0)
        error = TEST_OR_PEEK(c, any)(before, c->requests, c->found, &flag, c->statuses);
    *done = flag && *c->found != MPI_UNDEFINED;
    if (error || *done || !own)
        return error;
    *done = true;
    *c->found = own->index;
    set_empty(c->statuses, 0);
    return conclude(c, own);
}

static int look_at_some(const completion *c, sorted list, bool *done)
{
    int error = MPI_SUCCESS, found = 0;
    if (list.has_others)
        error = TEST_OR_PEEK(c, some)(c->count, c->requests, &found, c->indices, c->statuses);
    if (found == MPI_UNDEFINED)
        found = 0;
    for (served_request *own = list.active, *next; own; own = next) {
        next = own->next;
        if (!served_request_settle(own, false))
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

/* Whether the list has an unfinished served request. The search resumes at the index where this
 * thread last found one, in whatever list, so that polling a long list does not scan all of it each
 * time. */
static bool finds_unfinished_served_request(const completion *wanted)
{
    static _Thread_local int last_found;
    for (int i = last_found < wanted->count ? last_found : 0; i < wanted->count; i++) {
        served_request *own = served_request_of(wanted->requests[i]);
        if (own && !served_request_settle(own, false)) {
            last_found = i;
            return true;
        }
    }
    last_found = 0;
    return false;
}

/* Like sort, but stops if the first active served request has finished. That spares a program that
 * completes its requests one by one a pass over all the rest. */
static sorted sort_up_to_first_settled(const completion *wanted)
{
    bool has_others = false;
    for (int i = 0; i < wanted->count; i++) {
        if (wanted->requests[i] == MPI_REQUEST_NULL)
            continue;
        served_request *own = served_request_of(wanted->requests[i]);
        has_others |= !own;
        if (own && own->state != SERVED_INACTIVE) {
            if (!served_request_settle(own, false))
                break;
            own->index = i;
            own->next = NULL;
            return (sorted){own, .has_others = has_others};
        }
    }
    return sort(wanted);
}

static int look_until_done(const completion *wanted, bool *done)
{
    static int (*const looks[])(const completion *, sorted, bool *) = {
        [ALL] = look_at_all, [ANY] = look_at_any, [SOME] = look_at_some};
    sorted list = wanted->amount == ANY ? sort_up_to_first_settled(wanted) : sort(wanted);
    backoff wait = {0};
    if (list.has_others)
        gather_some(wanted);
    if (wanted->amount != ALL || wanted->manner != WAIT)
        progress_for_served_requests(&wait, list.running);
    int error = looks[wanted->amount](wanted, list, done);
    if (error || *done || wanted->manner != WAIT)
        return error;
    /* Count this thread as blocked on collectives only if the list has nothing else. A message of
     * the host's may rightly end the wait, however late. */
    if (!list.has_others)
        blocked_threads_add(&waiters_for_any_team);
    while (!error && !*done) {
        pause_after_scan(&wait, wanted->count, false);
        error = looks[wanted->amount](wanted, list, done);
    }
    if (!list.has_others)
        waiters_for_any_team.now--;
    return error;
}

/* The whole list is still scanned now and then, for the sake of the host's requests in it. */
static int test_all_of_long_list(const completion *wanted, bool *done)
{
    static _Thread_local double last_scan;
    if (seconds_now() - last_scan < wanted->count * BETWEEN_SCANS_OF_TESTALL &&
        finds_unfinished_served_request(wanted))
        return MPI_SUCCESS;
    int error = look_until_done(wanted, done);
    last_scan = seconds_now();
    return error;
}

int requests_complete(completion wanted)
{
    int ignored;
    if (!wanted.found)
        wanted.found = &ignored;
    if (requests_are_active())
        requests_progress();
    bool done = false;
    int error = wanted.amount == ALL && wanted.manner != WAIT && wanted.count >= LONG_LIST &&
                        !wanted.is_converted
                    ? test_all_of_long_list(&wanted, &done)
                    : look_until_done(&wanted, &done);
    if (done)
        host_catch_up_if_due();
    else if (!error)
        backoff_once();
    if (wanted.flag)
        *wanted.flag = done;
    return error;
}

int request_wait(served_request *own, MPI_Request *handle, MPI_Status *status)
{
    served_request_settle(own, true);
    host_catch_up_if_due();
    set_empty(status, 0);
    return served_request_conclude(own, handle);
}

int requests_start(int count, MPI_Request *requests)
{
    int error = MPI_SUCCESS;
    for (int i = 0; !error && i < count; i++) {
        served_request *own = served_request_of(requests[i]);
        error = own ? served_request_start(own) : HOSTS(MPI_Start)(&requests[i]);
    }
    return error;
}
