/* One call of a collective in MPI's terms. */
#ifndef MPI_CALLS_CALL_H
#define MPI_CALLS_CALL_H

#include "mpi/communicators/communicator.h"
#include "mpi/datatypes/predefined.h"
#include "mpi/host/errors.h"
#include "runtime/teams/submit.h"

/* What is sent or received. A reduction names its count and type on both sides. */
typedef struct side {
    const void *buffer;
    MPI_Count count;
    MPI_Datatype type;
    const void *counts, *offsets, *types; /* one a rank, in place of count and type */
} side;

/* What the arrays hold: int; MPI_Count and MPI_Aint; or int, with Fortran's handles for types. */
typedef enum array_format {
    ARRAYS_OF_INTS,
    ARRAYS_OF_LARGE_COUNTS,
    ARRAYS_OF_FORTRAN
} array_format;

typedef struct mpi_call {
    collective collective;
    form form;
    array_format array_format;
    side send, receive; /* a bcast only receives */
    MPI_Op op;
    int root;
    MPI_Comm comm;
    MPI_Request *request;
} mpi_call;

/* Set once, when the layer starts. */
typedef struct call_settings {
    bool are_observed;
    bool may_have_device_buffers;
    const char *request_refusal; /* why the host gets all nonblocking and persistent calls */
} call_settings;

extern call_settings all_calls __attribute__((visibility("hidden")));

/* Notes the reason for the report. Returns FOR_HOST. */
int call_hand_to_host(const char *reason);

/* Which sides mean anything on this rank. MPI lets the others hold any values. */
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

/* In a job that may use GPUs: whether a call needs nothing of device_buffers.h. */
bool device_buffers_are_ruled_out(const communicator *on, const operation *wanted, form how);

static inline bool is_address(const void *buffer)
{
    return buffer && buffer != MPI_IN_PLACE;
}

/* Describes the common call, with one predefined type and nothing to pack or refuse. Inlined in an
 * entry point, where the collective is known, it is a few dozen instructions. */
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
