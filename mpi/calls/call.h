/* One call of a collective, with its arguments as MPI gives them. The C and Fortran entry points
 * fill in an mpi_call and pass it to serve.h. It points at the caller's arrays, so it is valid only
 * until the entry point returns. This header also has the fast path that turns a simple call into
 * the runtime's `operation`; translation.h handles all other calls. */
#ifndef MPI_CALLS_CALL_H
#define MPI_CALLS_CALL_H

#include "mpi/communicators/communicator.h"
#include "mpi/datatypes/predefined.h"
#include "mpi/host/errors.h"
#include "runtime/teams/submit.h"

/* The send or the receive arguments of a call. A reduction has its count and type on both sides. */
typedef struct side {
    const void *buffer;
    MPI_Count count;
    MPI_Datatype type;
    const void *counts, *offsets, *types; /* one per rank, in place of count and type */
} side;

/* The element types of a side's arrays: int; MPI_Count and MPI_Aint; or int, with Fortran's handles
 * for the datatypes. */
typedef enum array_format {
    ARRAYS_OF_INTS,
    ARRAYS_OF_LARGE_COUNTS,
    ARRAYS_OF_FORTRAN
} array_format;

typedef struct mpi_call {
    collective collective;
    form form;
    array_format array_format;
    side send, receive; /* a bcast uses only `receive`, on the root too */
    MPI_Op op;
    int root;
    MPI_Comm comm;
    MPI_Request *request;
} mpi_call;

/* Settings that apply to all calls. They are set once, when the layer starts. */
typedef struct call_settings {
    bool are_observed;
    bool may_have_device_buffers;
    /* If set, why the host gets all nonblocking and persistent calls. */
    const char *request_refusal;
} call_settings;

extern call_settings all_calls __attribute__((visibility("hidden")));

/* Records for the report why the current call goes to the host, and returns FOR_HOST. */
int call_hand_to_host(const char *reason);

/* Which sides of a call are significant on this rank. MPI lets the others hold any values. */
typedef struct roles {
    bool sends, receives, in_place;
} roles;

static ALWAYS_INLINE roles roles_of(const mpi_call *call, int rank)
{
    collective kind = call->collective;
    bool is_root = rank == call->root;
    if (kind == BARRIER || kind == BCAST)
        return (roles){.receives = kind == BCAST};
    if (collective_scatters(kind)) {
        bool in_place = is_root && call->receive.buffer == MPI_IN_PLACE;
        return (roles){is_root, !in_place, in_place};
    }
    bool receives = is_root || !collective_has_root(kind);
    bool in_place = receives && call->send.buffer == MPI_IN_PLACE;
    return (roles){!in_place, receives, in_place};
}

/* Whether a call in a job that may use GPUs can skip device_buffers_prepare. */
bool device_buffers_are_ruled_out(const communicator *on, const operation *wanted, form how);

static inline bool is_address(const void *buffer)
{
    return buffer && buffer != MPI_IN_PLACE;
}

/* The fast path: fills in *wanted for a "plain" call, which has one predefined type and nothing to
 * pack or refuse. Returns false for any other call, which must go to call_serve. When inlined in an
 * entry point, where the collective is a constant, this is a few dozen instructions. */
static ALWAYS_INLINE bool call_describe_plain(mpi_call call, const communicator *on,
                                              operation *wanted)
{
    collective kind = call.collective;
    *wanted = (operation){.collective = kind, .root = call.root};
    if (collective_is_irregular(kind) ||
        (call.form != BLOCKING && (all_calls.request_refusal || !call.request)) ||
        (collective_has_root(kind) && (unsigned)call.root >= (unsigned)on->size))
        return false;
    if (kind == BARRIER)
        return true;

    roles has = roles_of(&call, on->rank);
    MPI_Count count = has.sends ? call.send.count : call.receive.count;
    const predefined_type *known =
        predefined_type_of(has.sends ? call.send.type : call.receive.type);
    if (!known->type.dense || (uint64_t)count > INT32_MAX ||
        (has.sends && !is_address(call.send.buffer)) ||
        (has.receives && !is_address(call.receive.buffer)))
        return false;
    if (has.sends && has.receives &&
        (call.send.buffer == call.receive.buffer || call.send.count != call.receive.count ||
         call.send.type != call.receive.type))
        return false;

    wanted->in_place = has.in_place;
    wanted->input = has.sends ? call.send.buffer : NULL;
    wanted->output = has.receives ? (void *)call.receive.buffer : NULL;
    wanted->bytes = (size_t)count * known->type.bytes;
    if (all_calls.may_have_device_buffers && !device_buffers_are_ruled_out(on, wanted, call.form))
        return false;
    if (!collective_reduces(kind))
        return true;
    wanted->type = known->type.element;
    wanted->reduction = known->reductions[predefined_op_of(call.op)->op];
    return wanted->reduction;
}

#endif
