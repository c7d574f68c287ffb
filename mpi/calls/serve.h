/* A call's way to the runtime, or to the host. */
#ifndef MPI_CALLS_SERVE_H
#define MPI_CALLS_SERVE_H

#include "mpi/calls/call.h"
#include "mpi/host/errors.h"
#include "mpi/requests/lifetime.h"

/* Returns what the MPI function should, having raised any error; or FOR_HOST. */
int call_serve(const mpi_call *call);
/* The same, from the runtime's answer. */
int call_conclude(MPI_Comm comm, coll_status status) __attribute__((cold));

void call_note_host_reduction(collective kind) __attribute__((cold));

/* Whether the call goes to the host. With COLL_REPRODUCIBLE, no reduction does so in silence. */
static ALWAYS_INLINE bool call_is_for_host(collective kind, int result)
{
    if (result == FOR_HOST && collective_reduces(kind))
        call_note_host_reduction(kind);
    return result == FOR_HOST;
}

/* Runs, starts or prepares a call that is described already. Returns as call_serve does. */
static ALWAYS_INLINE int call_issue_plain(mpi_call call, communicator *on, const operation *wanted)
{
    if (call.form != BLOCKING)
        return served_request_issue(on, wanted, call.form == PERSISTENT, call.request);
    coll_status status = operation_run(on->team, wanted);
    return status == COLL_OK ? MPI_SUCCESS : call_conclude(call.comm, status);
}

#endif
