/* Rank 0 has a collective pending, and is in a call for the host's own requests. For two ranks. */
#include "mpi/cases/cases.h"

#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
/* Too long for a send to end before it is received, or a sum to end without rank 0's help. */
enum { LONG = 1 << 18 };

static int message[LONG];

static void receive(void)
{
    MPI_Recv(message, LONG, MPI_INT, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
}

static void send_short(void)
{
    MPI_Send(message, 1, MPI_INT, 1 - rank, 0, WORLD);
}

static void send_long(void)
{
    MPI_Send(message, LONG, MPI_INT, 1, 0, WORLD);
}

static void ssend(void)
{
    MPI_Ssend(message, 1, MPI_INT, 1, 0, WORLD);
}

static void exchange(void)
{
    /* Between nodes, MPICH 5.0's own MPI_Sendrecv can hang on MPI_ANY_SOURCE. */
    int got = -1, source = MPI_VERSION < 5 ? MPI_ANY_SOURCE : 1 - rank;
    MPI_Status status;
    MPI_Sendrecv(&rank, 1, MPI_INT, 1 - rank, 5 + rank, &got, 1, MPI_INT, source, MPI_ANY_TAG,
                 WORLD, &status);
    CHECK(got == 1 - rank && status.MPI_SOURCE == got && status.MPI_TAG == 5 + got);
}

static void exchange_at_an_edge(void)
{
    MPI_Status status;
    MPI_Sendrecv(message, LONG, MPI_INT, 1, 0, NULL, 0, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status);
    CHECK(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG);
}

static void probe(void)
{
    MPI_Probe(1, 0, WORLD, MPI_STATUS_IGNORE);
    receive();
}

static void iprobe(void)
{
    for (int found = false; !found;)
        MPI_Iprobe(1, 0, WORLD, &found, MPI_STATUS_IGNORE);
    receive();
}

static void mprobe(void)
{
    MPI_Message matched;
    MPI_Mprobe(1, 0, WORLD, &matched, MPI_STATUS_IGNORE);
    MPI_Mrecv(message, 1, MPI_INT, &matched, MPI_STATUS_IGNORE);
}

static void improbe(void)
{
    MPI_Message matched;
    for (int found = false; !found;)
        MPI_Improbe(1, 0, WORLD, &found, &matched, MPI_STATUS_IGNORE);
    MPI_Mrecv(message, 1, MPI_INT, &matched, MPI_STATUS_IGNORE);
}

#if MPI_VERSION >= 4
static void receive_large(void)
{
    MPI_Recv_c(message, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
}

static void send_large(void)
{
    MPI_Send_c(message, LONG, MPI_INT, 1, 0, WORLD);
}
#endif

enum { WAIT, WAITALL, WAITANY, WAITSOME, TEST, TESTALL, TESTANY, TESTSOME, COMPLETIONS };
static int completion;

/* Returns the last call's error. */
static int complete(MPI_Request *request, MPI_Status *status)
{
    int done = completion < TEST, index = 0, error;
    do
        error = completion == WAIT       ? MPI_Wait(request, status)
                : completion == WAITALL  ? MPI_Waitall(1, request, status)
                : completion == WAITANY  ? MPI_Waitany(1, request, &index, status)
                : completion == WAITSOME ? MPI_Waitsome(1, request, &done, &index, status)
                : completion == TEST     ? MPI_Test(request, &done, status)
                : completion == TESTALL  ? MPI_Testall(1, request, &done, status)
                : completion == TESTANY  ? MPI_Testany(1, request, &index, &done, status)
                                         : MPI_Testsome(1, request, &done, &index, status);
    while (!done && !error);
    CHECK(error || (done == 1 && index == 0 && *request == MPI_REQUEST_NULL));
    return error;
}

static void receive_by_request(void)
{
    MPI_Request request;
    MPI_Status status;
    MPI_Irecv(message, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request);
    CHECK(complete(&request, &status) == MPI_SUCCESS && status.MPI_SOURCE == 1);
}

/* Rank 1 starts the sum after rank 0, and releases rank 0 only when it has the result. */
static void block_during_sum(void (*block)(void), void (*release)(void))
{
    int *values = allocate(LONG, sizeof *values);
    values[0] = values[LONG - 1] = rank + 1;
    MPI_Request request;
    if (rank == 1)
        await_go(0);
    MPI_Iallreduce(MPI_IN_PLACE, values, LONG, MPI_INT, MPI_SUM, WORLD, &request);
    if (rank == 0) {
        send_go(1);
        block();
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 1)
        release();
    CHECK(values[0] == 3 && values[LONG - 1] == 3);
    free(values);
}

CASE(collective_moves_in_every_point_to_point_call)
{
    static void (*const pairs[][2])(void) = {
        {send_long, receive},
        {ssend, receive},
        {exchange, exchange},
        {exchange_at_an_edge, receive},
        {receive, send_short},
        {probe, send_short},
        {iprobe, send_short},
        {mprobe, send_short},
        {improbe, send_short},
#if MPI_VERSION >= 4
        {receive_large, send_short},
        {send_large, receive},
#endif
    };
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        /* Only after a function's first call does libcoll know that no profiler is behind it. */
        pairs[i][rank]();
        block_during_sum(pairs[i][0], pairs[i][1]);
    }
    for (completion = 0; completion < COMPLETIONS; completion++)
        block_during_sum(receive_by_request, send_short);
}

static MPI_Comm unseen;
static MPI_Win window;

static void make_communicator(void)
{
    MPI_Comm comm;
    MPI_Comm_split(WORLD, 0, 0, &comm);
    MPI_Comm_free(&comm);
}

/* libcoll makes this communicator's team now, by blocking calls to the host. */
static void use_unseen_communicator(void)
{
    check_sum(unseen, 0);
}

static void fence(void)
{
    MPI_Win_fence(0, window);
}

/* Open MPI calls libcoll back from these. Under MPICH they need the helper thread. */
CASE(collective_moves_in_the_hosts_collective_calls)
{
    PMPI_Comm_dup(WORLD, &unseen);
    MPI_Win_create(message, sizeof message, 1, MPI_INFO_NULL, WORLD, &window);
    block_during_sum(make_communicator, make_communicator);
    block_during_sum(use_unseen_communicator, use_unseen_communicator);
    block_during_sum(fence, fence);
    MPI_Win_free(&window);
    MPI_Comm_free(&unseen);
}

static MPI_Comm erring, handled;
static int handled_class;

static void note_error(MPI_Comm *comm, int *error, ...)
{
    MPI_Error_class(*error, &handled_class);
    handled = *comm;
    /* A handler may call MPI, collectives too. */
    check_sum(MPI_COMM_SELF, 0);
}

/* Returns the class of the error that reached a handler. */
static int truncate_a_message(bool by_request)
{
    int two[2] = {0}, one;
    MPI_Request request;
    handled_class = MPI_SUCCESS;
    if (rank == 1) {
        await_go(0);
        MPI_Send(two, 2, MPI_INT, 0, 0, erring);
        return MPI_SUCCESS;
    }
    if (by_request)
        MPI_Irecv(&one, 1, MPI_INT, 1, 0, erring, &request);
    send_go(1);
    if (by_request)
        complete(&request, &(MPI_Status){0});
    else
        MPI_Sendrecv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, &one, 1, MPI_INT, 1, 0, erring,
                     MPI_STATUS_IGNORE);
    return handled_class;
}

/* Hosts differ in which handler a wait calls, so each is compared with itself. */
CASE(hosts_errors_do_not_change_while_a_collective_is_pending)
{
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(note_error, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Comm_dup(WORLD, &erring);
    for (completion = -1; completion < TEST; completion++) {
        int usual_error = truncate_a_message(completion >= 0);
        MPI_Comm usual_handler = handled;
        MPI_Request barrier;
        if (rank == 1) {
            truncate_a_message(false);
            await_go(0);
        }
        MPI_Ibarrier(WORLD, &barrier);
        if (rank == 0) {
            CHECK(usual_error == MPI_ERR_TRUNCATE || usual_error == MPI_ERR_IN_STATUS);
            CHECK(truncate_a_message(completion >= 0) == usual_error);
            CHECK(handled == usual_handler);
            send_go(1);
        }
        MPI_Wait(&barrier, MPI_STATUS_IGNORE);
    }
    MPI_Comm_free(&erring);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
}

#ifndef OPEN_MPI
static int describe(void *request, MPI_Status *status)
{
    (void)request;
    MPI_Status_set_cancelled(status, false);
    return MPI_Status_set_elements(status, MPI_BYTE, 0);
}

static int forget(void *request)
{
    (void)request;
    return MPI_SUCCESS;
}

static int refuse_to_cancel(void *request, int complete)
{
    (void)complete;
    return forget(request);
}

/* It calls libcoll from inside the host's test. */
static int release_peer(void *request, MPI_Status *status)
{
    (void)status;
    MPI_Request *own = request, barrier;
    if (*own == MPI_REQUEST_NULL)
        return MPI_SUCCESS;
    MPI_Ibarrier(MPI_COMM_SELF, &barrier);
    MPI_Waitall(1, &barrier, no_statuses);
    send_go(1);
    MPI_Grequest_complete(*own);
    *own = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}

static int await_release(int count, void **requests, double seconds, MPI_Status *status)
{
    (void)count, (void)seconds;
    return release_peer(*requests, status);
}

#ifndef MPICH
/* MPICH has it under the standard ABI too. */
int MPIX_Grequest_start(MPI_Grequest_query_function *query, MPI_Grequest_free_function *release,
                        MPI_Grequest_cancel_function *cancel, int (*poll)(void *, MPI_Status *),
                        int (*wait)(int, void **, double, MPI_Status *), void *context,
                        MPI_Request *request);
#endif

/* MPICH's collective file calls are such requests. Rank 1 enters the barrier only when it has been
 * polled. */
CASE(testall_polls_generalized_requests_beside_a_collective)
{
    static MPI_Request requests[1000];
    for (int count = 2; count <= (int)LENGTH(requests); count *= 500) {
        MPI_Request generalized;
        for (int i = 0; i < count; i++)
            requests[i] = MPI_REQUEST_NULL;
        if (rank == 0) {
            MPIX_Grequest_start(describe, forget, refuse_to_cancel, release_peer, await_release,
                                &generalized, &generalized);
            requests[count - 1] = generalized;
        } else {
            await_go(0);
        }
        MPI_Ibarrier(WORLD, &requests[0]);
        MPI_Request before[] = {requests[0], requests[count - 1]};
        for (int done = false; !done;) {
            CHECK(requests[0] == before[0] && requests[count - 1] == before[1]);
            MPI_Testall(count, requests, &done, no_statuses);
        }
        CHECK(requests[0] == MPI_REQUEST_NULL && requests[count - 1] == MPI_REQUEST_NULL);
    }
}
#endif
