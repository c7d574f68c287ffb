/* The C entry points that wait for, test, start and free requests. */
#include "mpi/calls/entry_points.h"
#include "mpi/host/progress.h"
#include "mpi/requests/completion.h"
#include "mpi/requests/handle_range.h"

static inline bool is_ours(int count, const MPI_Request *requests)
{
    return lists_served_request(count, requests, SERVED_RUNNING);
}

static int serve_MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    served_request *own = request ? served_request_of(*request) : NULL;
    if (own && own->state != SERVED_INACTIVE)
        return request_wait(own, request, status);
    return host_would_stall_requests() ? request_wait_for_host(request, status)
                                       : NEXT(MPI_Wait)(request, status);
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

static int wait_for_list(completion wanted)
{
    return is_ours(wanted.count, wanted.requests) ? requests_complete(wanted)
                                                  : requests_wait_for_host(wanted);
}

static int serve_MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses)
{
    if (!served_requests_are_in_use())
        return NEXT(MPI_Waitall)(count, requests, statuses);
    return wait_for_list((completion){ALL, WAIT, count, requests, .statuses = statuses});
}

static int serve_MPI_Waitany(int count, MPI_Request *requests, int *index, MPI_Status *status)
{
    if (!served_requests_are_in_use() || !index)
        return NEXT(MPI_Waitany)(count, requests, index, status);
    return wait_for_list(
        (completion){ANY, WAIT, count, requests, .found = index, .statuses = status});
}

static int serve_MPI_Waitsome(int count, MPI_Request *requests, int *found, int *indices,
                              MPI_Status *statuses)
{
    if (!served_requests_are_in_use() || !found)
        return NEXT(MPI_Waitsome)(count, requests, found, indices, statuses);
    return wait_for_list((completion){SOME, WAIT, count, requests, .found = found,
                                      .indices = indices, .statuses = statuses});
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

/* Programs complete a long list's requests one by one, mostly in order. Skipping the null handles
 * at the front saves the host about as much searching as libcoll's own search costs. */
static int serve_MPI_Testany(int count, MPI_Request *requests, int *index, int *flag,
                             MPI_Status *status)
{
    int gone = served_requests_are_in_use() && requests && index && flag
                   ? null_handles_in_front(count, requests)
                   : 0,
        error;
    count -= gone;
    requests = gone ? requests + gone : requests;
    if (is_ours(count, requests)) {
        error = requests_complete(
            (completion){ANY, TEST, count, requests, flag, index, .statuses = status});
    } else {
        before_test_by_host();
        error = NEXT(MPI_Testany)(count, requests, index, flag, status);
    }
    if (gone && *index != MPI_UNDEFINED)
        *index += gone;
    return error;
}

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
PICKING_FORM(MPI_Request_get_status_any, ANY, PEEK, flag)
PICKING_FORM(MPI_Testsome, SOME, TEST, indices)
PICKING_FORM(MPI_Request_get_status_some, SOME, PEEK, indices)

static int serve_MPI_Start(MPI_Request *request)
{
    served_request *own = request ? served_request_of(*request) : NULL;
    return own ? served_request_start(own) : NEXT(MPI_Start)(request);
}

static int serve_MPI_Startall(int count, MPI_Request *requests)
{
    return lists_served_request(count, requests, SERVED_INACTIVE)
               ? requests_start(count, requests)
               : NEXT(MPI_Startall)(count, requests);
}

static int serve_MPI_Request_free(MPI_Request *request)
{
    served_request *own = request ? served_request_of(*request) : NULL;
    if (!own)
        return NEXT(MPI_Request_free)(request);
    served_request_free(own);
    *request = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}

void install_waits(void)
{
    completion_start();
#define INSTALL_IN_C(Name, name, words) INSTALL(MPI_##Name, words)
    REQUEST_CALLS(INSTALL_IN_C)
}
