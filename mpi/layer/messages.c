/* Blocking point-to-point calls under MPICH and its kin, which have no hook for another library's
 * progress. While a collective is pending, these wait in libcoll until the call would not block. */
#include "mpi/layer/layer.h"

#ifndef OPEN_MPI
#include "mpi/layer/host_progress.h"
#include "mpi/layer/waits.h"
#include "runtime/backoff.h"

static int await_message(int source, int tag, MPI_Comm comm)
{
    int found = false, error = MPI_SUCCESS;
    for (backoff wait = {0}; requests_are_active(); backoff_pause(&wait))
        if ((error = PMPI_Iprobe(source, tag, comm, &found, MPI_STATUS_IGNORE)) || found)
            break;
    return error;
}

static int serve_MPI_Recv(void *buffer, int count, MPI_Datatype type, int source, int tag,
                          MPI_Comm comm, MPI_Status *status)
{
    int error = await_message(source, tag, comm);
    return error ? error : NEXT(MPI_Recv)(buffer, count, type, source, tag, comm, status);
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

static int serve_MPI_Iprobe(int source, int tag, MPI_Comm comm, int *found, MPI_Status *status)
{
    before_test_by_host();
    return NEXT(MPI_Iprobe)(source, tag, comm, found, status);
}

static int serve_MPI_Improbe(int source, int tag, MPI_Comm comm, int *found, MPI_Message *message,
                             MPI_Status *status)
{
    before_test_by_host();
    return NEXT(MPI_Improbe)(source, tag, comm, found, message, status);
}

/* A send cannot be awaited without starting it, which would hide it from a profiler behind. */
#define MAY_RESPELL(symbol) (requests_are_active() && NEXT(symbol) == P##symbol)

#define SEND(symbol, start)                                                                        \
    static int serve_##symbol(const void *buffer, int count, MPI_Datatype type, int peer, int tag, \
                              MPI_Comm comm)                                                       \
    {                                                                                              \
        if (!MAY_RESPELL(symbol))                                                                  \
            return NEXT(symbol)(buffer, count, type, peer, tag, comm);                             \
        MPI_Request request;                                                                       \
        int error = start(buffer, count, type, peer, tag, comm, &request);                         \
        return error ? error : request_wait_for_host(&request, MPI_STATUS_IGNORE);                 \
    }
SEND(MPI_Send, PMPI_Isend)
SEND(MPI_Ssend, PMPI_Issend)

static int serve_MPI_Sendrecv(const void *sent, int sent_count, MPI_Datatype sent_type, int peer,
                              int sent_tag, void *buffer, int count, MPI_Datatype type, int source,
                              int tag, MPI_Comm comm, MPI_Status *status)
{
    /* MPICH's wait leaves out the status that a receive from MPI_PROC_NULL must have. */
    if (!MAY_RESPELL(MPI_Sendrecv) || source == MPI_PROC_NULL)
        return NEXT(MPI_Sendrecv)(sent, sent_count, sent_type, peer, sent_tag, buffer, count, type,
                                  source, tag, comm, status);
    MPI_Request receive, send;
    int error = PMPI_Irecv(buffer, count, type, source, tag, comm, &receive);
    if (error)
        return error;
    if ((error = PMPI_Isend(sent, sent_count, sent_type, peer, sent_tag, comm, &send)) ||
        (error = request_wait_for_host(&send, MPI_STATUS_IGNORE)))
        PMPI_Cancel(&receive);
    int receive_error = request_wait_for_host(&receive, status);
    return error ? error : receive_error;
}
#endif

void install_messages(void)
{
#define ENTRY INSTALL
    MESSAGE_ENTRIES
}
