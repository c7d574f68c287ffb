/* The tools' backend on <coll/coll.h>, without an MPI. */
#include "tools/measure/backend.h"

#include "support/text/last_words.h"
#include "transport/bootstrap/launcher.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Tells the MPI from the launcher's variables. Ranks that answered differently would wait for each
 * other forever, so only variables count that a launcher gives to every rank on every host. The one
 * variable that all versions of Hydra set is set by collrun too. */
static const char *mpi_of_launcher(void)
{
    if (getenv("OMPI_COMM_WORLD_SIZE"))
        return "openmpi";
    return getenv("MPI_LOCALNRANKS") && !getenv("COLLRUN_JOB") ? "mpich" : "none";
}

void backend_select(const char *mpi, char **argv)
{
    if (!mpi)
        mpi = mpi_of_launcher();
    if (strcmp(mpi, "none") == 0)
        return;
    char *self = needed(realpath("/proc/self/exe", NULL)), *variant;
    const char *name = strrchr(self, '/');
    if (asprintf(&variant, "%.*s/../libexec%s-%s", (int)(name - self), self, name, mpi) < 0)
        must(fail_for_memory());
    execv(variant, argv);
    /* Other hosts may have the variant, and their ranks would never join this one. */
    say_last_words("%s: %s. Build libcoll with that MPI, or pass --mpi none", variant,
                   strerror(errno));
    /* Hydra does not end the job for a rank that just exits this early. */
    bootstrap launcher;
    if (bootstrap_from_launcher(&launcher) == COLL_OK && launcher.abort)
        launcher.abort(launcher.context);
    abort_job();
}

const char *backend_host(void)
{
    return NULL;
}

const char *backend_profiler_in_front(void)
{
    return NULL;
}

communicator backend_open(void)
{
    coll_team *world;
    must(coll_init(&world));
    return communicator_of_team(world, NULL);
}

void backend_close(void)
{
    must(coll_finalize());
}

communicator backend_split(const communicator *whole, bool joins)
{
    coll_team *part;
    must(coll_team_split(whole->team, joins ? 0 : -1, whole->rank, &part));
    return communicator_of_team(part, NULL);
}

communicator backend_graph(const communicator *whole, int degree, const int *sources,
                           const int *destinations)
{
    coll_team *made;
    must(coll_team_create_graph(whole->team, degree, sources, degree, destinations, &made));
    return communicator_of_team(made, NULL);
}

void backend_free(communicator *part)
{
    must(coll_team_free(part->team));
}

static coll_request **request_of(pending *call)
{
    return (coll_request **)(void *)call->request;
}

#define IN_FORM(name, ...)                                                                         \
    (how == BLOCKING      ? coll_##name(__VA_ARGS__)                                               \
     : how == NONBLOCKING ? coll_i##name(__VA_ARGS__, request)                                     \
                          : coll_##name##_init(__VA_ARGS__, request))

static coll_status dispatch(const exercise *task, int root, form how, coll_request **request)
{
    coll_team *team = task->comm->team;
    void *in = task->input, *out = task->output;
    size_t count = task->count;
    const size_t *counts = task->counts, *offsets = task->offsets;
    const coll_type *types = task->types;
    switch (task->kind) {
    case BCAST:
        return IN_FORM(bcast, team, out, count, COLL_BYTE, root);
    case REDUCE:
        return IN_FORM(reduce, team, in, out, count, COLL_FLOAT, COLL_SUM, root);
    case ALLREDUCE:
        return IN_FORM(allreduce, team, in, out, count, COLL_FLOAT, COLL_SUM);
    case REDUCE_SCATTER:
        return IN_FORM(reduce_scatter, team, in, out, counts, COLL_FLOAT, COLL_SUM);
    case REDUCE_SCATTER_BLOCK:
        return IN_FORM(reduce_scatter_block, team, in, out, count, COLL_FLOAT, COLL_SUM);
    case SCAN:
        return IN_FORM(scan, team, in, out, count, COLL_FLOAT, COLL_SUM);
    case EXSCAN:
        return IN_FORM(exscan, team, in, out, count, COLL_FLOAT, COLL_SUM);
    case GATHER:
        return IN_FORM(gather, team, in, out, count, COLL_BYTE, root);
    case GATHERV:
        return IN_FORM(gatherv, team, in, count, out, counts, offsets, COLL_BYTE, root);
    case SCATTER:
        return IN_FORM(scatter, team, in, out, count, COLL_BYTE, root);
    case SCATTERV:
        return IN_FORM(scatterv, team, in, counts, offsets, out, count, COLL_BYTE, root);
    case ALLGATHER:
        return IN_FORM(allgather, team, in, out, count, COLL_BYTE);
    case ALLGATHERV:
        return IN_FORM(allgatherv, team, in, out, counts, offsets, COLL_BYTE);
    case ALLTOALL:
        return IN_FORM(alltoall, team, in, out, count, COLL_BYTE);
    case ALLTOALLV:
        return IN_FORM(alltoallv, team, in, counts, offsets, out, counts, offsets, COLL_BYTE);
    case ALLTOALLW:
        return IN_FORM(alltoallw, team, in, counts, offsets, types, out, counts, offsets, types);
    case NEIGHBOR_ALLGATHER:
        return IN_FORM(neighbor_allgather, team, in, out, count, COLL_BYTE);
    case NEIGHBOR_ALLGATHERV:
        return IN_FORM(neighbor_allgatherv, team, in, count, out, counts, offsets, COLL_BYTE);
    case NEIGHBOR_ALLTOALL:
        return IN_FORM(neighbor_alltoall, team, in, out, count, COLL_BYTE);
    case NEIGHBOR_ALLTOALLV:
        return IN_FORM(neighbor_alltoallv, team, in, counts, offsets, out, counts, offsets,
                       COLL_BYTE);
    case NEIGHBOR_ALLTOALLW:
        return IN_FORM(neighbor_alltoallw, team, in, counts, offsets, types, out, counts, offsets,
                       types);
    default:
        return IN_FORM(barrier, team);
    }
}

void backend_call(const exercise *task, int root, form how, pending *call)
{
    must(dispatch(task, root, how, request_of(call)));
}

void backend_start(pending *call)
{
    must(coll_start(*request_of(call)));
}

void backend_wait(pending *call)
{
    must(coll_wait(request_of(call)));
}

void backend_release(pending *call)
{
    must(coll_request_free(request_of(call)));
}
