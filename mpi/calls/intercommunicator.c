#include "mpi/calls/intercommunicator.h"

#include "mpi/datatypes/describe.h"
#include "mpi/host/large_count.h"
#include "runtime/job/job.h"
#include "runtime/profile/observation.h"

#include <stdlib.h>

/* A group's sum passes through its first rank in pieces, so that no call needs a second vector. */
#define PIECE_BYTES MIB

typedef struct bridged_call {
    const mpi_call *call;
    const group_bridge *bridge;
    int (*serve)(const mpi_call *call);
    bool leads;
} bridged_call;

/* A table may give the call to the MPI library. */
static int in_group(const bridged_call *way, mpi_call call)
{
    MPI_Comm own = call.comm = way->bridge->own_group;
    int result = way->serve(&call);
    if (result != FOR_HOST)
        return result;
    if (call.collective == BARRIER)
        return PMPI_Barrier(own);
    if (call.collective == REDUCE)
        return PMPI_Reduce(call.send.buffer, (void *)call.receive.buffer, (int)call.send.count,
                           call.send.type, call.op, 0, own);
    large_count all = large_count_of((size_t)call.receive.count, call.receive.type);
    result = PMPI_Bcast((void *)call.receive.buffer, all.count, all.type, 0, own);
    large_count_free(&all);
    return result;
}

/* With a rank of the other group. A side with a NULL type is left out. */
static int exchange(const bridged_call *way, int remote_rank, side sent, side received)
{
    int peer = way->bridge->first_remote + remote_rank;
    side shape = sent.type ? sent : received;
    large_count all = large_count_of((size_t)shape.count, shape.type);
    MPI_Status status;
    int error = PMPI_Sendrecv(sent.buffer, sent.type ? all.count : 0, all.type,
                              sent.type ? peer : MPI_PROC_NULL, 0, (void *)received.buffer,
                              received.type ? all.count : 0, all.type,
                              received.type ? peer : MPI_PROC_NULL, 0, way->bridge->both, &status);
    MPI_Count bytes = 0;
    int count = all.count;
    if (!error && received.type && PMPI_Type_size_x(all.type, &bytes) == MPI_SUCCESS && bytes)
        PMPI_Get_count(&status, all.type, &count);
    large_count_free(&all);
    if (error)
        return fail(error, "a message between the groups of an intercommunicator has failed");
    return count == all.count ? MPI_SUCCESS
                              : fail(MPI_ERR_NOT_SAME,
                                     "the groups of an intercommunicator differ in a call's count");
}

static int barrier(const bridged_call *way)
{
    side nothing = {.type = MPI_BYTE};
    int error = in_group(way, (mpi_call){BARRIER});
    if (!error && way->leads)
        error = exchange(way, 0, nothing, nothing);
    return error ? error : in_group(way, (mpi_call){BARRIER});
}

static int bcast(const bridged_call *way)
{
    const mpi_call *call = way->call;
    if (call->root == MPI_ROOT)
        return exchange(way, 0, call->receive, (side){0});
    int error = way->leads ? exchange(way, call->root, (side){0}, call->receive) : MPI_SUCCESS;
    return error ? error : in_group(way, (mpi_call){BCAST, .receive = call->receive});
}

static int reduce_piece(const bridged_call *way, side input, side sum, side output)
{
    const mpi_call *call = way->call;
    bool to_all = call->collective == ALLREDUCE;
    if (!to_all && call->root == MPI_ROOT)
        return exchange(way, 0, (side){0}, output);
    int error = in_group(way, (mpi_call){REDUCE, .send = input, .receive = sum, .op = call->op});
    if (!error && way->leads)
        error = exchange(way, to_all ? 0 : call->root, sum, to_all ? output : (side){0});
    return error || !to_all ? error : in_group(way, (mpi_call){BCAST, .receive = output});
}

static int reduce(const bridged_call *way)
{
    const mpi_call *call = way->call;
    datatype type;
    int error = datatype_describe(call->send.type, &type);
    if (error || !type.bytes || !call->send.count)
        return error;
    size_t count = (size_t)call->send.count,
           piece = smaller(count, larger(1, PIECE_BYTES / type.bytes));
    MPI_Count first, span;
    PMPI_Type_get_true_extent_x(type.handle, &first, &span);
    ptrdiff_t others = (ptrdiff_t)(piece - 1) * type.extent;
    char *room = way->leads ? malloc((size_t)(span + labs(others))) : NULL;
    if (way->leads && !room)
        return no_memory();
    for (size_t done = 0; !error && done < count; done += piece) {
        side input = {address_at(call->send.buffer, (ptrdiff_t)done * type.extent),
                      (MPI_Count)smaller(piece, count - done), .type = type.handle},
             sum = input, output = input;
        sum.buffer = address_at(room, -first - (others < 0 ? others : 0));
        output.buffer = address_at(call->receive.buffer, (ptrdiff_t)done * type.extent);
        error = reduce_piece(way, input, sum, output);
    }
    free(room);
    return error;
}

static int cross(const bridged_call *way)
{
    const mpi_call *call = way->call;
    collective kind = call->collective;
    if (kind == BARRIER)
        return barrier(way);
    if (kind != ALLREDUCE && call->root == MPI_PROC_NULL)
        return MPI_SUCCESS;
    if (kind != ALLREDUCE && call->root != MPI_ROOT &&
        (call->root < 0 || call->root >= way->bridge->remote_size))
        return fail(MPI_ERR_ROOT, "root %d is not in the other group", call->root);
    if (call->receive.count < 0)
        return fail(MPI_ERR_COUNT, "a count of %lld is out of range",
                    (long long)call->receive.count);
    if (!call->receive.count)
        return MPI_SUCCESS;
    return kind == BCAST ? bcast(way) : reduce(way);
}

/* Ranks that pass MPI_PROC_NULL know nothing of a call but its collective, so nothing else counts.
 */
int intercommunicator_serve(const mpi_call *call, communicator *on,
                            int (*serve)(const mpi_call *call))
{
    collective kind = call->collective;
    if (call->form != BLOCKING ||
        (kind != BARRIER && kind != BCAST && kind != REDUCE && kind != ALLREDUCE) ||
        all_calls.may_have_device_buffers || job_policy()->disabled[kind] ||
        !group_bridge_open(&on->bridge, call->comm))
        return call_hand_to_host(on->refusal);
    int error = cross(&(bridged_call){call, &on->bridge, serve, on->rank == 0});
    observation_credit("two_groups", "an intercommunicator");
    return error ? error_raise(call->comm, error) : MPI_SUCCESS;
}
