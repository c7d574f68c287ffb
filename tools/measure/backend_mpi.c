/* The tools on an MPI with libcoll's layer linked in: MPI_X is libcoll's, and PMPI_X the host's.
 * A failed call ends the job, through the default error handler. */
#include "mpi/host/library.h"
#include "mpi/linked.h"
#include "mpi/preload/profilers.h"
#include "tools/measure/backend.h"

#include <stdlib.h>
#include <string.h>

#if MPI_VERSION >= 4
#define PERSISTENT(prefix, Name) prefix##_##Name##_init
#else
#include <mpi-ext.h>
#define PERSISTENT(prefix, Name) prefix##X_##Name##_init
#endif

/* The MPI library's handle, and MPI_BYTE for each of its ranks. */
typedef struct host_side {
    MPI_Comm comm;
    MPI_Datatype types[];
} host_side;

static communicator world;

void backend_select(const char *mpi, char **argv)
{
    (void)mpi, (void)argv;
}

const char *backend_host(void)
{
    return host_library_name();
}

const char *backend_profiler_in_front(void)
{
    return profiler_of_collectives();
}

static communicator communicator_of_handle(MPI_Comm comm)
{
    coll_team *team = mpi_team_of(comm);
    if (!team)
        must(fail(COLL_ERROR_STATE,
                  "libcoll leaves this job to the MPI library, so there is "
                  "nothing to measure. COLL_REPORT=1 on any MPI program says why"));
    size_t size = (size_t)coll_team_size(team);
    host_side *side = needed(malloc(sizeof *side + size * sizeof(MPI_Datatype)));
    side->comm = comm;
    for (size_t rank = 0; rank < size; rank++)
        side->types[rank] = MPI_BYTE;
    return communicator_of_team(team, side);
}

static host_side *side_of(const communicator *members)
{
    return members->host_side;
}

static void abort_world(void)
{
    PMPI_Abort(MPI_COMM_WORLD, 1);
}

communicator backend_open(void)
{
    MPI_Init(NULL, NULL);
    abort_job_with(abort_world);
    return world = communicator_of_handle(MPI_COMM_WORLD);
}

void backend_close(void)
{
    free(world.host_side);
    MPI_Finalize();
}

communicator backend_split(const communicator *whole, bool joins)
{
    MPI_Comm part;
    MPI_Comm_split(side_of(whole)->comm, joins ? 0 : MPI_UNDEFINED, whole->rank, &part);
    return joins ? communicator_of_handle(part) : communicator_of_team(NULL, NULL);
}

communicator backend_graph(const communicator *whole, int degree, const int *sources,
                           const int *destinations)
{
    MPI_Comm made;
    const int weights[MOST_STENCIL_EDGES] = {0};
    MPI_Dist_graph_create_adjacent(side_of(whole)->comm, degree, sources, weights, degree,
                                   destinations, weights, MPI_INFO_NULL, 0, &made);
    return communicator_of_handle(made);
}

void backend_free(communicator *part)
{
    if (part->team)
        MPI_Comm_free(&side_of(part)->comm);
    free(part->host_side);
}

static MPI_Request *request_of(pending *call)
{
    return (MPI_Request *)(void *)call->request;
}

#define ON_SIDE(prefix, Name, Iname, ...)                                                          \
    (how == BLOCKING ? prefix##_##Name(__VA_ARGS__)                                                \
     : how == NONBLOCKING                                                                          \
         ? prefix##_##Iname(__VA_ARGS__, request_of(call))                                         \
         : PERSISTENT(prefix, Name)(__VA_ARGS__, MPI_INFO_NULL, request_of(call)))
#define IN_FORM(...) (call->on_host ? ON_SIDE(PMPI, __VA_ARGS__) : ON_SIDE(MPI, __VA_ARGS__))

static int dispatch(const exercise *task, int root, form how, pending *call)
{
    MPI_Comm comm = side_of(task->comm)->comm;
    const MPI_Datatype *types = side_of(task->comm)->types;
    void *in = task->input, *out = task->output;
    int count = (int)task->count;
    const int *counts = task->int_counts, *offsets = task->int_offsets;
    _Static_assert(sizeof(MPI_Aint) == sizeof *task->offsets, "one array serves as both");
    const MPI_Aint *addresses = (const MPI_Aint *)task->offsets;
    switch (task->kind) {
    case BCAST:
        return IN_FORM(Bcast, Ibcast, out, count, MPI_BYTE, root, comm);
    case REDUCE:
        return IN_FORM(Reduce, Ireduce, in, out, count, MPI_FLOAT, MPI_SUM, root, comm);
    case ALLREDUCE:
        return IN_FORM(Allreduce, Iallreduce, in, out, count, MPI_FLOAT, MPI_SUM, comm);
    case REDUCE_SCATTER:
        return IN_FORM(Reduce_scatter, Ireduce_scatter, in, out, counts, MPI_FLOAT, MPI_SUM, comm);
    case REDUCE_SCATTER_BLOCK:
        return IN_FORM(Reduce_scatter_block, Ireduce_scatter_block, in, out, count, MPI_FLOAT,
                       MPI_SUM, comm);
    case SCAN:
        return IN_FORM(Scan, Iscan, in, out, count, MPI_FLOAT, MPI_SUM, comm);
    case EXSCAN:
        return IN_FORM(Exscan, Iexscan, in, out, count, MPI_FLOAT, MPI_SUM, comm);
    case GATHER:
        return IN_FORM(Gather, Igather, in, count, MPI_BYTE, out, count, MPI_BYTE, root, comm);
    case GATHERV:
        return IN_FORM(Gatherv, Igatherv, in, count, MPI_BYTE, out, counts, offsets, MPI_BYTE, root,
                       comm);
    case SCATTER:
        return IN_FORM(Scatter, Iscatter, in, count, MPI_BYTE, out, count, MPI_BYTE, root, comm);
    case SCATTERV:
        return IN_FORM(Scatterv, Iscatterv, in, counts, offsets, MPI_BYTE, out, count, MPI_BYTE,
                       root, comm);
    case ALLGATHER:
        return IN_FORM(Allgather, Iallgather, in, count, MPI_BYTE, out, count, MPI_BYTE, comm);
    case ALLGATHERV:
        return IN_FORM(Allgatherv, Iallgatherv, in, count, MPI_BYTE, out, counts, offsets, MPI_BYTE,
                       comm);
    case ALLTOALL:
        return IN_FORM(Alltoall, Ialltoall, in, count, MPI_BYTE, out, count, MPI_BYTE, comm);
    case ALLTOALLV:
        return IN_FORM(Alltoallv, Ialltoallv, in, counts, offsets, MPI_BYTE, out, counts, offsets,
                       MPI_BYTE, comm);
    case ALLTOALLW:
        return IN_FORM(Alltoallw, Ialltoallw, in, counts, offsets, types, out, counts, offsets,
                       types, comm);
    case NEIGHBOR_ALLGATHER:
        return IN_FORM(Neighbor_allgather, Ineighbor_allgather, in, count, MPI_BYTE, out, count,
                       MPI_BYTE, comm);
    case NEIGHBOR_ALLGATHERV:
        return IN_FORM(Neighbor_allgatherv, Ineighbor_allgatherv, in, count, MPI_BYTE, out, counts,
                       offsets, MPI_BYTE, comm);
    case NEIGHBOR_ALLTOALL:
        return IN_FORM(Neighbor_alltoall, Ineighbor_alltoall, in, count, MPI_BYTE, out, count,
                       MPI_BYTE, comm);
    case NEIGHBOR_ALLTOALLV:
        return IN_FORM(Neighbor_alltoallv, Ineighbor_alltoallv, in, counts, offsets, MPI_BYTE, out,
                       counts, offsets, MPI_BYTE, comm);
    case NEIGHBOR_ALLTOALLW:
        return IN_FORM(Neighbor_alltoallw, Ineighbor_alltoallw, in, counts, addresses, types, out,
                       counts, addresses, types, comm);
    default:
        return IN_FORM(Barrier, Ibarrier, comm);
    }
}

void backend_call(const exercise *task, int root, form how, pending *call)
{
    dispatch(task, root, how, call);
}

void backend_start(pending *call)
{
    (call->on_host ? PMPI_Start : MPI_Start)(request_of(call));
}

void backend_wait(pending *call)
{
    (call->on_host ? PMPI_Wait : MPI_Wait)(request_of(call), MPI_STATUS_IGNORE);
}

void backend_release(pending *call)
{
    (call->on_host ? PMPI_Request_free : MPI_Request_free)(request_of(call));
}
