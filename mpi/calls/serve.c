#include "mpi/calls/serve.h"

#include "mpi/calls/device_buffers.h"
#include "mpi/calls/neighbor_translation.h"
#include "mpi/requests/directory.h"
#include "runtime/job/job.h"
#include "runtime/state/team_state.h"

void call_note_host_reduction(collective kind)
{
    static atomic_bool has_told;
    if (job_settings()->reproducible && !atomic_exchange(&has_told, true))
        say("COLL_REPRODUCIBLE does not hold for a call of %s that the MPI library serves. "
            "COLL_REPORT=1 says why it does",
            collective_names[kind]);
}

int call_conclude(MPI_Comm comm, coll_status status)
{
    return status == STATUS_FOR_HOST ? FOR_HOST : error_raise(comm, error_from_runtime(status));
}

static int run(translation *work)
{
    coll_status status = operation_run(
        communicator_team(work->on, work->wanted.collective, BLOCKING), &work->wanted);
    return status == COLL_OK           ? MPI_SUCCESS
           : status == STATUS_FOR_HOST ? FOR_HOST
                                       : error_from_runtime(status);
}

static int issue(translation *work, mirrors *staged)
{
    const mpi_call *call = work->call;
    int result =
        served_request_issue(work->on, &work->wanted, call->form == PERSISTENT, call->request);
    if (result == MPI_SUCCESS && (staged->input || staged->output))
        served_request_of(*call->request)->staged = *staged;
    else if (result != MPI_SUCCESS)
        mirrors_close(staged, result);
    return result;
}

/* Whether measuring may try the host on this call. MPI libraries get some calls wrong in which
 * ranks describe their data with different derived types. Not all of them accept device memory, or
 * one buffer for both sides. */
static bool is_safe_with_host(const translation *work, const mirrors *staged)
{
    const mpi_call *call = work->call;
    bool is_aliased = work->has.receives && is_address(call->send.buffer) &&
                      call->send.buffer == call->receive.buffer;
    return !is_aliased && !call->send.types && !staged->input && !staged->output &&
           (!work->has.sends || predefined_type_of(call->send.type)->type.handle) &&
           (!work->has.receives || collective_reduces(call->collective) ||
            predefined_type_of(call->receive.type)->type.handle);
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

    /* Set field by field to skip clearing `types`, which most calls do not need. */
    translation work;
    work.call = call;
    work.on = on;
    work.own_map = NULL;
    work.packed = NULL;
    work.has = roles_of(call, on->rank);
    work.wanted = (operation){call->collective, call->root, .in_place = work.has.in_place};
    user_op user;
    user.memory = NULL;
    user.error = MPI_SUCCESS;
    int error = collective_runs_on_graph(call->collective) ? translate_neighbors(&work)
                                                           : translate(&work, &user);
    if (error == MPI_ERR_NO_MEM)
        team_break(on->team, COLL_ERROR_MEMORY);
    mirrors staged = {0};
    if (!error && all_calls.may_have_device_buffers)
        error = device_buffers_prepare(&work, &staged);
    if (!is_safe_with_host(&work, &staged))
        on->team->measuring.bars_host = true;
    bool is_issued = !error && wants_request;
    if (!error)
        error = is_issued ? issue(&work, &staged) : run(&work);
    if (work.own_map)
        type_map_release(work.own_map);
    if (is_issued)
        return error;
    if (work.packed)
        error = host_packing_finish(work.packed, error);
    if (staged.input || staged.output)
        error = mirrors_close(&staged, error);
    int combining = work.wanted.reduction == &user.reduction ? user_op_close(&user) : MPI_SUCCESS;
    if (!error)
        error = combining;
    return error > 0 ? error_raise(call->comm, error) : error;
}
