/* Routes a collective call to the runtime, or decides that the host must serve it. The entry points
 * call this on the program's thread, and pass the call on to the host if they get FOR_HOST. All
 * ranks of the communicator make the same decision. */
#ifndef MPI_CALLS_SERVE_H
#define MPI_CALLS_SERVE_H

#include "mpi/calls/call.h"
#include "mpi/host/errors.h"
#include "mpi/requests/lifetime.h"

/* Checks, translates and runs any call. Returns FOR_HOST, or else the MPI function's return value,
 * after raising any error. */
int call_serve(const mpi_call *call);
/* Turns a runtime status other than COLL_OK into a result like call_serve's, raising any error. */
int call_conclude(MPI_Comm comm, coll_status status) __attribute__((cold));

void call_note_host_reduction(collective kind) __attribute__((cold));

/* Whether `result` sends the call to the host. Under COLL_REPRODUCIBLE, the first reduction that
 * goes there prints a warning. */
static ALWAYS_INLINE bool call_is_for_host(collective kind, int result)
{
    if (result == FOR_HOST && collective_reduces(kind))
        call_note_host_reduction(kind);
    return result == FOR_HOST;
}

/* Runs, starts or prepares a call that call_describe_plain accepted. Returns what call_serve
 * returns. */
static ALWAYS_INLINE int call_issue_plain(mpi_call call, communicator *on, const operation *wanted)
{
    if (call.form != BLOCKING)
        return served_request_issue(on, wanted, call.form == PERSISTENT, call.request);
    coll_status status = operation_run(on->team, wanted);
    return status == COLL_OK ? MPI_SUCCESS : call_conclude(call.comm, status);
}

#endif
