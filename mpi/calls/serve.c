#include "mpi/calls/serve.h"

#include "mpi/calls/neighbor_translation.h"
#include "runtime/job/job.h"

int call_conclude(MPI_Comm comm, coll_status status)
{
    return status == STATUS_FOR_HOST ? FOR_HOST : error_raise(comm, error_from_runtime(status));
}

static int run(translation *work)
{
    coll_status status = operation_run(work->on->team, &work->wanted);
    return status == COLL_OK           ? MPI_SUCCESS
           : status == STATUS_FOR_HOST ? FOR_HOST
                                       : error_from_runtime(status);
}

int call_serve(const mpi_call *call)
{
    communicator *on = communicator_cached(call->comm);
    bool wants_request = call->form != BLOCKING;
    if (!on || (wants_request && all_calls.request_refusal)) {
        service who = communicator_of(call->comm, !wants_request);
        const char *refusal = who.team && wants_request ? all_calls.request_refusal : who.refusal;
        if (refusal)
            return call_hand_to_host(refusal);
        if (!(on = who.record))
            return FOR_HOST;
    }

    /* Field by field, since most calls need no types. */
    translation work;
    work.call = call;
    work.on = on;
    work.has = roles_of(call, on->rank);
    work.wanted = (operation){call->collective, call->root, .in_place = work.has.in_place};
    user_op user;
    user.memory = NULL;
    user.error = MPI_SUCCESS;
    int error = collective_runs_on_graph(call->collective) ? translate_neighbors(&work)
                                                           : translate(&work, &user);
    if (error == MPI_ERR_NO_MEM)
        team_break(on->team, COLL_ERROR_MEMORY);
    if (!error && wants_request)
        return served_request_issue(on, &work.wanted, call->form == PERSISTENT, call->request);
    if (!error)
        error = run(&work);
    int combining = work.wanted.reduction == &user.reduction ? user_op_close(&user) : MPI_SUCCESS;
    if (!error)
        error = combining;
    return error > 0 ? error_raise(call->comm, error) : error;
}
