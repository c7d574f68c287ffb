/* The Fortran entry points that wait for, test, start and free requests. A list without a request
 * of libcoll's goes to the host unchanged, unless waiting there would stall a pending
 * collective. */
#include "mpi/calls/entry_points.h"

#if HAS_FORTRAN_ENTRIES
#include "mpi/datatypes/logical.h"
#include "mpi/host/errors.h"
#include "mpi/host/progress.h"
#include "mpi/requests/completion.h"

#include <stdlib.h>

enum { STATUS_WORDS = sizeof(MPI_Status) / sizeof(MPI_Fint), SHORT_LIST = 16 };

extern MPI_Fint no_status __asm__(FORTRAN_STATUS_IGNORE) __attribute__((weak));
extern MPI_Fint no_statuses __asm__(FORTRAN_STATUSES_IGNORE) __attribute__((weak));

/* The Fortran counterpart of `completion` (mpi/requests/completion.h). The flag is a LOGICAL. */
typedef struct fortran_list {
    amount amount;
    manner manner;
    const MPI_Fint *count; /* NULL for one request */
    MPI_Fint *requests, *flag, *found, *indices, *statuses;
} fortran_list;

static bool fortran_lists_served_request(int count, const MPI_Fint *requests, served_state at_least)
{
#if HANDLES_NEED_CONVERSION
    for (int i = 0; served_requests_are_in_use() && i < count; i++) {
        const served_request *own = served_request_of(FROM_FORTRAN(Request, requests[i]));
        if (own && own->state >= at_least)
            return true;
    }
    return false;
#else
    return lists_served_request(count, requests, at_least);
#endif
}

/* Converts the results of a wait or test for Fortran, where indices count from 1. */
static void give_answers(const fortran_list *list, const completion *done)
{
    int statuses = list->amount == SOME ? *list->found : list->amount == ALL ? done->count : 1;
    if (list->amount == ANY && list->found && *list->found != MPI_UNDEFINED)
        ++*list->found;
    for (int i = 0; list->amount == SOME && i < statuses; i++)
        list->indices[i]++;
    if (done->statuses != MPI_STATUSES_IGNORE && (!list->flag || *list->flag))
        for (int i = 0; i < statuses; i++)
            PMPI_Status_c2f(&done->statuses[i], list->statuses + (size_t)i * STATUS_WORDS);
    if (list->flag && *list->flag)
        *list->flag = logical_true();
    for (int i = 0; list->manner != PEEK && i < done->count; i++)
        list->requests[i] = TO_FORTRAN(Request, done->requests[i]);
}

static bool complete(fortran_list list, MPI_Fint *error)
{
    int count = list.count ? *list.count : 1;
    bool is_ours = fortran_lists_served_request(count, list.requests, SERVED_RUNNING);
    if (!is_ours && !(list.manner == WAIT && host_would_stall_requests())) {
        before_test_by_host();
        return false;
    }
    MPI_Request few_requests[SHORT_LIST];
    MPI_Status few_statuses[SHORT_LIST];
    bool is_long = count > SHORT_LIST;
    MPI_Request *requests = is_long ? calloc((size_t)count, sizeof(MPI_Request)) : few_requests;
    MPI_Status *statuses = is_long ? calloc((size_t)count, sizeof *statuses) : few_statuses;
    if (requests && statuses) {
        for (int i = 0; i < count; i++)
            requests[i] = FROM_FORTRAN(Request, list.requests[i]);
        bool ignored = list.statuses == &no_status || list.statuses == &no_statuses;
        completion wanted = {list.amount,
                             list.manner,
                             count,
                             requests,
                             list.flag,
                             list.found,
                             list.indices,
                             ignored ? MPI_STATUSES_IGNORE : statuses,
                             .is_converted = true};
        fortran_return(error, is_ours ? requests_complete(wanted) : requests_wait_for_host(wanted));
        give_answers(&list, &wanted);
    } else {
        fortran_return(error, error_raise(host_mpi.all, no_memory()));
    }
    if (is_long) {
        free(requests);
        free(statuses);
    }
    return true;
}

static bool start(int count, const MPI_Fint *requests, MPI_Fint *error)
{
    if (!fortran_lists_served_request(count, requests, SERVED_INACTIVE))
        return false;
    int result = MPI_SUCCESS;
    for (int i = 0; !result && i < count; i++) {
        MPI_Request request = FROM_FORTRAN(Request, requests[i]);
        result = requests_start(1, &request);
    }
    fortran_return(error, result);
    return true;
}

static bool release(MPI_Fint *request, MPI_Fint *error)
{
    served_request *own = served_request_of(FROM_FORTRAN(Request, *request));
    if (!own)
        return false;
    served_request_free(own);
    *request = TO_FORTRAN(Request, MPI_REQUEST_NULL);
    fortran_return(error, MPI_SUCCESS);
    return true;
}

/* The arguments are named a, b, c and so on, and x is the error code. `served` is an expression
 * that tries to serve the call; if it is false, the call goes to the host. */
#define ENTRY_POINT(symbol, words, served)                                                         \
    static void serve_##symbol(WORDS(word, words, 1))                                              \
    {                                                                                              \
        if (!(served))                                                                             \
            NEXT(symbol)(WORDS(, words, 1));                                                       \
    }
#define COMPLETING(name, words, ...)                                                               \
    IN_FORTRAN(ENTRY_POINT, name, words, complete((fortran_list){__VA_ARGS__}, x))

COMPLETING(wait, 2, ANY, WAIT, .requests = a, .statuses = b)
COMPLETING(test, 3, ANY, TEST, .requests = a, .flag = b, .statuses = c)
COMPLETING(request_get_status, 3, ANY, PEEK, .requests = a, .flag = b, .statuses = c)
COMPLETING(waitall, 3, ALL, WAIT, a, b, .statuses = c)
COMPLETING(testall, 4, ALL, TEST, a, b, .flag = c, .statuses = d)
COMPLETING(request_get_status_all, 4, ALL, PEEK, a, b, .flag = c, .statuses = d)
COMPLETING(waitany, 4, ANY, WAIT, a, b, .found = c, .statuses = d)
COMPLETING(testany, 5, ANY, TEST, a, b, .found = c, .flag = d, .statuses = e)
COMPLETING(request_get_status_any, 5, ANY, PEEK, a, b, .found = c, .flag = d, .statuses = e)
COMPLETING(waitsome, 5, SOME, WAIT, a, b, .found = c, .indices = d, .statuses = e)
COMPLETING(testsome, 5, SOME, TEST, a, b, .found = c, .indices = d, .statuses = e)
COMPLETING(request_get_status_some, 5, SOME, PEEK, a, b, .found = c, .indices = d, .statuses = e)
IN_FORTRAN(ENTRY_POINT, start, 1, start(1, a, x))
IN_FORTRAN(ENTRY_POINT, startall, 2, start(*(MPI_Fint *)a, b, x))
IN_FORTRAN(ENTRY_POINT, request_free, 1, release(a, x))
#endif

void install_fortran_waits(void)
{
#define INSTALL_IN_FORTRAN(Name, name, words) IN_FORTRAN(INSTALL, name, words)
    REQUEST_CALLS(INSTALL_IN_FORTRAN)
}
