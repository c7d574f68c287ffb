#include "mpi/calls/observed_requests.h"

#include "mpi/calls/entry_points.h"
#include "mpi/requests/directory.h"
#include "mpi/requests/handle_range.h"
#include "runtime/progress/engine.h"

/* The table of the host's requests is direct-mapped. If two collide, the older one's waits are not
 * timed. */
enum { HOST_REQUEST_BITS = 12, MOST_WATCHED = 64 };

typedef struct host_request {
    MPI_Request handle;
    receipt receipt; /* its row is NULL if the entry is empty */
    bool leads;
} host_request;

static host_request host_requests[1 << HOST_REQUEST_BITS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static function inner[ENTRIES];
/* Bounds on the handles that `host_requests` has held since it was last empty. */
static handle_range host_handles = NO_HANDLES;
static int host_request_count;

static host_request *place_of(MPI_Request handle)
{
    return &host_requests[handle_hash((uintptr_t)handle, HOST_REQUEST_BITS)];
}

void observed_requests_add(MPI_Request handle, const observation *seen)
{
    lock_if_threaded(&lock);
    host_request_count += !place_of(handle)->receipt.row;
    handle_range_add(&host_handles, handle);
    *place_of(handle) = (host_request){handle, seen->receipt, seen->leads};
    unlock_if_threaded(&lock);
}

static bool find_hosts(MPI_Request handle, host_request *found)
{
    lock_if_threaded(&lock);
    bool is_there = place_of(handle)->handle == handle && place_of(handle)->receipt.row;
    if (is_there)
        *found = *place_of(handle);
    unlock_if_threaded(&lock);
    return is_there;
}

static void forget_hosts(MPI_Request handle)
{
    lock_if_threaded(&lock);
    if (place_of(handle)->handle == handle && place_of(handle)->receipt.row) {
        place_of(handle)->receipt.row = NULL;
        if (--host_request_count == 0)
            handle_range_clear(&host_handles);
    }
    unlock_if_threaded(&lock);
}

typedef enum purpose { COMPLETES, STARTS, FREES } purpose;

/* A call's list of requests, and those in it that are the host's collectives. */
typedef struct request_list {
    const void *handles;
    int count;
    bool is_fortran;
    purpose purpose;
    bool is_timed;
    int watched_count;
    struct {
        int index;
        MPI_Request handle;
    } watched[MOST_WATCHED];
    observed_wait wait;
} request_list;

static MPI_Request handle_at(const request_list *list, int index)
{
    return list->is_fortran ? FROM_FORTRAN(Request, ((const MPI_Fint *)list->handles)[index])
                            : ((const MPI_Request *)list->handles)[index];
}

static void count_start(host_request *started)
{
    observation seen = {.blocks = started->receipt.blocks, .leads = started->leads};
    observation_begin_start(&seen, &started->receipt);
    observation_end(&seen, true);
}

static void look_at(request_list *list, int index)
{
    MPI_Request handle = handle_at(list, index);
    const served_request *served = served_request_of(handle);
    host_request hosts;
    if (served && served->state == SERVED_RUNNING && served->request && list->purpose == COMPLETES)
        observed_wait_add(&list->wait, &served->request->receipt);
    if (served || !find_hosts(handle, &hosts))
        return;
    if (list->purpose == STARTS)
        count_start(&hosts);
    if (list->purpose != FREES)
        observed_wait_add(&list->wait, &hosts.receipt);
    /* The host reuses the handle once the request is freed, so no stale entry may stay in the
     * table. */
    if (list->watched_count < MOST_WATCHED)
        list->watched[list->watched_count++] = (__typeof__(*list->watched)){index, handle};
    else if (hosts.receipt.row->key.kind.form != PERSISTENT)
        forget_hosts(handle);
}

static void begin(request_list *list, const void *handles, int count, bool is_fortran, purpose why)
{
    list->handles = handles;
    list->count = handles && !observation_is_open() ? count : 0;
    list->is_fortran = is_fortran;
    list->purpose = why;
    list->watched_count = list->wait.count = 0;
    /* Skip the lookups if possible, as a program may poll a long list that holds no collective. */
    bool may_list_any =
        is_fortran ? served_requests_are_in_use() || !handle_range_is_empty(&host_handles)
                   : lists_served_request(list->count, handles, SERVED_RUNNING) ||
                         handle_range_find(&host_handles, list->count, handles, 0) < list->count;
    for (int i = 0; may_list_any && i < list->count; i++)
        look_at(list, i);
    list->is_timed = observed_wait_begin(&list->wait);
}

static void end(const request_list *list)
{
    if (list->is_timed)
        observed_wait_end(&list->wait);
    for (int i = 0; i < list->watched_count; i++)
        if (handle_at(list, list->watched[i].index) != list->watched[i].handle)
            forget_hosts(list->watched[i].handle);
}

/* X(Name, name, number of arguments, whether the first is a count, purpose) */
/* clang-format off */
#define OBSERVED_CALLS(X)                         \
    X(Wait, wait, 2, false, COMPLETES)            \
    X(Waitall, waitall, 3, true, COMPLETES)       \
    X(Waitany, waitany, 4, true, COMPLETES)       \
    X(Waitsome, waitsome, 5, true, COMPLETES)     \
    X(Test, test, 3, false, COMPLETES)            \
    X(Testall, testall, 4, true, COMPLETES)       \
    X(Testany, testany, 5, true, COMPLETES)       \
    X(Testsome, testsome, 5, true, COMPLETES)     \
    X(Start, start, 1, false, STARTS)             \
    X(Startall, startall, 2, true, STARTS)        \
    X(Request_free, request_free, 1, false, FREES)
/* clang-format on */

#define ENTRY_POINT(symbol, words, more, is_list, why)                                             \
    static int observe_##symbol(WORDS(word, words, more))                                          \
    {                                                                                              \
        word arguments[] = {WORDS(, words, more), NULL};                                           \
        int count = !(is_list) ? 1 : (more) ? *(MPI_Fint *)a : (int)(intptr_t)a;                   \
        request_list list;                                                                         \
        begin(&list, arguments[is_list], count, more, why);                                        \
        int result = CALL_WITH_WORDS(inner[ENTRY_##symbol], words, more);                          \
        end(&list);                                                                                \
        return result;                                                                             \
    }
#define ENTRY_POINTS(Name, name, words, is_list, why)                                              \
    ENTRY_POINT(MPI_##Name, words, 0, is_list, why)                                                \
    IN_FORTRAN(ENTRY_POINT, name, words, 1, is_list, why)
OBSERVED_CALLS(ENTRY_POINTS)

void install_observed_requests(void)
{
#define WRAP(symbol, ...)                                                                          \
    inner[ENTRY_##symbol] = dispatch.served[ENTRY_##symbol];                                       \
    dispatch.served[ENTRY_##symbol] = (function)observe_##symbol;
#define WRAP_BOTH(Name, name, ...) WRAP(MPI_##Name, 0) IN_FORTRAN(WRAP, name, 0)
    OBSERVED_CALLS(WRAP_BOTH)
}
