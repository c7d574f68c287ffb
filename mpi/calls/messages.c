/* Blocking point-to-point calls under MPICH and its kin, which have no hook for another library's
 * progress. While a collective is pending, these wait in libcoll until the call would not block. */
#include "mpi/calls/entry_points.h"
#include "mpi/host/errors.h"
#include "mpi/host/progress.h"
#include "mpi/requests/completion.h"
#include "runtime/waiting/backoff.h"

static int await_message(int source, int tag, MPI_Comm comm)
{
    int found = false, error = MPI_SUCCESS;
    for (backoff wait = {0}; requests_are_active(); backoff_pause_between_polls(&wait))
        if ((error = PMPI_Iprobe(source, tag, comm, &found, MPI_STATUS_IGNORE)) || found)
            break;
    return error;
}

static int serve_MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    int error = await_message(source, tag, comm);
    return error ? error : NEXT(MPI_Probe)(source, tag, comm, status);
}

static int serve_MPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message *message,
                            MPI_Status *status)
{
    int error = await_message(source, tag, comm);
    return error ? error : NEXT(MPI_Mprobe)(source, tag, comm, message, status);
}

/* The source, tag and communicator are a, b and c, and x takes the error. */
#define FORTRAN_PROBE(symbol, words)                                                               \
    static void serve_##symbol(WORDS(word, words, 1))                                              \
    {                                                                                              \
        int error = await_message(*(MPI_Fint *)a, *(MPI_Fint *)b, fortran_comm(c));                \
        if (error)                                                                                 \
            fortran_return(x, error);                                                              \
        else                                                                                       \
            NEXT(symbol)(WORDS(, words, 1));                                                       \
    }
IN_FORTRAN(FORTRAN_PROBE, probe, 4)
IN_FORTRAN(FORTRAN_PROBE, mprobe, 5)

/* To keep collectives moving, a send must be replaced by a nonblocking one. A profiler behind
 * libcoll would then miss the call, so if there is one, the send stays blocking. */
#define MAY_USE_NONBLOCKING(symbol) (requests_are_active() && NEXT(symbol) == P##symbol)

#define SEND(symbol, start, Count)                                                                 \
    static int serve_##symbol(const void *buffer, Count count, MPI_Datatype type, int peer,        \
                              int tag, MPI_Comm comm)                                              \
    {                                                                                              \
        if (!MAY_USE_NONBLOCKING(symbol))                                                          \
            return NEXT(symbol)(buffer, count, type, peer, tag, comm);                             \
        MPI_Request request;                                                                       \
        int error = start(buffer, count, type, peer, tag, comm, &request);                         \
        return error ? error : request_wait_for_host(&request, MPI_STATUS_IGNORE);                 \
    }

/* A nonblocking receive is quicker than a probe followed by a receive. But MPICH's waits and tests
 * may report a truncation to a handler other than the communicator's, so the nonblocking form is
 * used only if the communicator's errors are fatal anyway. */
#define RECEIVE(symbol, start, Count)                                                              \
    static int serve_##symbol(void *buffer, Count count, MPI_Datatype type, int source, int tag,   \
                              MPI_Comm comm, MPI_Status *status)                                   \
    {                                                                                              \
        if (!MAY_USE_NONBLOCKING(symbol) || source == MPI_PROC_NULL ||                             \
            !errors_are_fatal_on(comm)) {                                                          \
            int error = await_message(source, tag, comm);                                          \
            return error ? error : NEXT(symbol)(buffer, count, type, source, tag, comm, status);   \
        }                                                                                          \
        MPI_Request request;                                                                       \
        start(buffer, count, type, source, tag, comm, &request);                                   \
        int error = request_wait_for_host(&request, status);                                       \
        return error ? PMPI_Comm_call_errhandler(comm, error) : error;                             \
    }

/* The receive stays a blocking one, so that a truncation goes to the communicator's handler. */
#define EXCHANGE(symbol, start, receive, Count)                                                    \
    static int serve_##symbol(const void *sent, Count sent_count, MPI_Datatype sent_type,          \
                              int peer, int sent_tag, void *buffer, Count count,                   \
                              MPI_Datatype type, int source, int tag, MPI_Comm comm,               \
                              MPI_Status *status)                                                  \
    {                                                                                              \
        if (!MAY_USE_NONBLOCKING(symbol))                                                          \
            return NEXT(symbol)(sent, sent_count, sent_type, peer, sent_tag, buffer, count, type,  \
                                source, tag, comm, status);                                        \
        MPI_Request send;                                                                          \
        int error = start(sent, sent_count, sent_type, peer, sent_tag, comm, &send);               \
        if (error)                                                                                 \
            return error;                                                                          \
        if (!(error = await_message(source, tag, comm)))                                           \
            error = receive(buffer, count, type, source, tag, comm, status);                       \
        int send_error = request_wait_for_host(&send, MPI_STATUS_IGNORE);                          \
        return error ? error : send_error;                                                         \
    }

#define TRANSFERS(suffix, Count)                                                                   \
    SEND(MPI_Send##suffix, PMPI_Isend##suffix, Count)                                              \
    SEND(MPI_Ssend##suffix, PMPI_Issend##suffix, Count)                                            \
    RECEIVE(MPI_Recv##suffix, PMPI_Irecv##suffix, Count)                                           \
    EXCHANGE(MPI_Sendrecv##suffix, PMPI_Isend##suffix, PMPI_Recv##suffix, Count)
TRANSFERS(, int)

#if MPI_VERSION < 4
typedef int large_send(const void *, MPI_Count, MPI_Datatype, int, int, MPI_Comm);
typedef int large_start(const void *, MPI_Count, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
large_send PMPI_Send_c, PMPI_Ssend_c;
large_start PMPI_Isend_c, PMPI_Issend_c;
int PMPI_Irecv_c(void *, MPI_Count, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
int PMPI_Recv_c(void *, MPI_Count, MPI_Datatype, int, int, MPI_Comm, MPI_Status *);
int PMPI_Sendrecv_c(const void *, MPI_Count, MPI_Datatype, int, int, void *, MPI_Count,
                    MPI_Datatype, int, int, MPI_Comm, MPI_Status *);
#endif
/* These symbols are weak because the host may be newer or older than the <mpi.h> of the build. */
#pragma weak PMPI_Send_c
#pragma weak PMPI_Isend_c
#pragma weak PMPI_Ssend_c
#pragma weak PMPI_Issend_c
#pragma weak PMPI_Irecv_c
#pragma weak PMPI_Recv_c
#pragma weak PMPI_Sendrecv_c
TRANSFERS(_c, MPI_Count)

void install_messages(void)
{
    if (host_mpi.calls_back)
        return;
#define ENTRY INSTALL
    TRANSFER_ENTRIES()
    TRANSFER_ENTRIES(_c) CALL_ENTRIES(Probe, probe, 4) CALL_ENTRIES(Mprobe, mprobe, 5)
}
