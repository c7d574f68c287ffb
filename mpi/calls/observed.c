#include "mpi/calls/observed.h"

#include "mpi/calls/block_arrays.h"
#include "mpi/calls/observed_requests.h"
#include "mpi/calls/serve.h"
#include "runtime/profile/recording/host_calls.h"

size_t type_bytes_of(MPI_Datatype type)
{
    const datatype *known = &predefined_type_of(type)->type;
    MPI_Count bytes = (MPI_Count)known->bytes;
    if (!known->handle && type && type != MPI_DATATYPE_NULL)
        PMPI_Type_size_x(type, &bytes);
    return bytes > 0 ? (size_t)bytes : 0;
}

static void add_block(block_sizes *sizes, MPI_Count count, size_t unit)
{
    size_t bytes;
    if (measure_block(count, unit, &bytes))
        block_sizes_add(sizes, bytes);
}

/* This rank's number of outgoing edges, or 0 if libcoll has no graph for the communicator. */
static int edges_out(const communicator *on)
{
    return on && on->team && on->team->graph ? on->team->graph->lists.degrees[OUTGOING] : 0;
}

/* The block sizes to record, chosen as in the C API: all blocks if each rank knows them all, and
 * otherwise those that this rank sends. */
static block_sizes blocks_of(const mpi_call *call, const communicator *on, int rank, int size)
{
    collective kind = call->collective;
    roles has = roles_of(call, rank);
    bool by_receive =
        kind != REDUCE_SCATTER &&
        (kind == ALLGATHERV || (collective_scatters(kind) ? has.receives : !has.sends));
    const side *own = by_receive ? &call->receive : &call->send;
    block_sizes sizes = {0};
    if (kind == BARRIER)
        return sizes;
    size_t unit = own->types ? 0 : type_bytes_of(own->type);
    if (!own->counts)
        add_block(&sizes, own->count, unit);
    else if (collective_has_root(kind))
        add_block(&sizes, count_at(call, own, rank), unit);
    else
        for (int i = (collective_runs_on_graph(kind) ? edges_out(on) : size); i-- > 0;)
            if (count_at(call, own, i) > 0)
                add_block(&sizes, count_at(call, own, i),
                          own->types ? type_bytes_of(type_at(call, own, i)) : unit);
    return sizes;
}

/* The block size of a call on an intercommunicator. Most of a rank's arguments may be insignificant
 * there, so only predefined types are looked at. */
static block_sizes blocks_between_groups(const mpi_call *call)
{
    block_sizes sizes = {0};
    const side *own = call->collective == BCAST ? &call->receive : &call->send;
    add_block(&sizes, own->count, predefined_type_of(own->type)->type.bytes);
    return sizes;
}

static const team_description *describe_without_team(MPI_Comm comm, int size, bool is_inter)
{
    char name[MPI_MAX_OBJECT_NAME];
    int length = 0, remote = 0;
    PMPI_Comm_get_name(comm, name, &length);
    if (is_inter)
        PMPI_Comm_remote_size(comm, &remote);
    return ledger_describe(length ? name : UNNAMED_COMMUNICATOR, size + remote, 0);
}

static void describe(observation *seen, const mpi_call *call, const service *who)
{
    int rank, size, is_inter = false;
    if (who->team) {
        rank = who->record->rank;
        size = who->record->size;
    } else {
        PMPI_Comm_rank(call->comm, &rank);
        PMPI_Comm_size(call->comm, &size);
        PMPI_Comm_test_inter(call->comm, &is_inter);
    }
    seen->blocks =
        is_inter ? blocks_between_groups(call) : blocks_of(call, who->record, rank, size);
    seen->kind = call_kind_of(who->team ? ledger_describe_team(who->team)
                                        : describe_without_team(call->comm, size, is_inter),
                              call->collective, call->form, seen->blocks);
    /* The two groups of an intercommunicator see different sizes, but must share a row of the
     * report. */
    if (is_inter)
        seen->kind.max_bytes = 0;
    if (file_call_is_open())
        seen->kind.team = &team_inside_file_call;
    seen->team = who->team ? communicator_team(who->record, call->collective, call->form) : NULL;
    seen->leads = who->leads;
    seen->is_root = collective_has_root(call->collective) && call->root == rank;
}

/* Serves the call by the path that it would take without a profile, as that is the time wanted. */
static int serve(const mpi_call *call, const service *who)
{
    operation wanted;
    return who->team && call_describe_plain(*call, who->record, &wanted)
               ? call_issue_plain(*call, who->record, &wanted)
               : call_serve(call);
}

int observed_serve(observation *seen, const mpi_call *call)
{
    *seen = (observation){0};
    /* This may be a nested call: a host's binding may call the C form, and callbacks may call
     * MPI. */
    if (observation_current())
        return observation_current()->is_with_host ? FOR_HOST : call_serve(call);
    service who = communicator_of(call->comm, call->form == BLOCKING);
    if (!who.team && !who.refusal)
        return FOR_HOST;
    if (call->form != BLOCKING)
        served_requests_prepare();
    describe(seen, call, &who);
    observation_begin(seen);
    int result = seen->is_rivals_turn ? call_hand_to_host(RIVALS_TURN) : serve(call, &who);
    seen->is_with_host = result == FOR_HOST;
    return result;
}

void observed_conclude(observation *seen, const mpi_call *call, int result)
{
    if (seen != observation_current())
        return;
    observation_end(seen, result == MPI_SUCCESS);
    if (result == MPI_SUCCESS && seen->is_with_host && call->form != BLOCKING)
        observed_requests_add(*call->request, seen);
}
