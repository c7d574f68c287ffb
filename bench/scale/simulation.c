/* Times collectives on a simulated cluster: libcoll's own decisions and plans, or SimGrid's
 * selector. simulate.py runs it.  usage: libcoll|selector rdma|tcp RANKS_PER_NODE
 * COLLECTIVE:BYTES... prints: cell COLLECTIVE BYTES SECONDS ALGORITHM */
#include "algorithms/build.h"
#include "message_costs.h"
#include "simulated_plan.h"
#include "tuning/decision.h"

#include <simgrid/barrier.h>
#include <simgrid/engine.h>
#include <smpi/smpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_BYTES (256 * MIB)

/* The simulated ranks run one at a time in one process, so they share this state without locks. */
static struct {
    policy rules;
    locality *localities;
    layout *team;
    sg_bar_t line; /* takes no simulated time */
    char *input, *output;
} shared;

static void check(coll_status status)
{
    if (status != COLL_OK) {
        say("%s", coll_error_message());
        abort();
    }
}

static void set_up(int ranks, int ranks_per_node, bool over_tcp, bool by_libcoll)
{
    locality *localities = shared.localities = calloc((size_t)ranks, sizeof *localities);
    for (int rank = 0; localities && rank < ranks; rank++)
        localities[rank].node = (uint64_t)(rank / ranks_per_node);
    settings given;
    check(localities && (shared.team = layout_create(localities, NULL, ranks))
              ? settings_read(&given)
              : fail_for_memory());
    check(policy_load(&given, NULL, false, &shared.rules));
    /* What UCX reports of the networks in simulate.py. The model's costs of a message follow from
     * that. */
    policy_adopt_link(&shared.rules, over_tcp ? (network_link){LINK_TCP, 0.5e-6, 3e9}
                                              : (network_link){LINK_RDMA, 0.6e-6, 12.5e9});
    charge_for_messages(policy_send_seconds(&shared.rules), policy_receive_seconds(&shared.rules),
                        by_libcoll);
    simulated_nodes_create(shared.team);
    shared.line = sg_barrier_init((unsigned)ranks);
    shared.input = smpi_shared_malloc(MOST_BYTES, __FILE__, __LINE__);
    shared.output = smpi_shared_malloc(MOST_BYTES, __FILE__, __LINE__);
}

static void call_selector(collective kind, size_t bytes)
{
    int count = (int)(bytes / sizeof(double));
    void *in = shared.input, *out = shared.output;
    MPI_Comm all = MPI_COMM_WORLD;
    switch (kind) {
    case BARRIER:
        MPI_Barrier(all);
        break;
    case BCAST:
        MPI_Bcast(out, count, MPI_DOUBLE, 0, all);
        break;
    case REDUCE:
        MPI_Reduce(in, out, count, MPI_DOUBLE, MPI_SUM, 0, all);
        break;
    case ALLREDUCE:
        MPI_Allreduce(in, out, count, MPI_DOUBLE, MPI_SUM, all);
        break;
    case REDUCE_SCATTER_BLOCK:
        MPI_Reduce_scatter_block(in, out, count, MPI_DOUBLE, MPI_SUM, all);
        break;
    case GATHER:
        MPI_Gather(in, count, MPI_DOUBLE, out, count, MPI_DOUBLE, 0, all);
        break;
    case SCATTER:
        MPI_Scatter(in, count, MPI_DOUBLE, out, count, MPI_DOUBLE, 0, all);
        break;
    case ALLGATHER:
        MPI_Allgather(in, count, MPI_DOUBLE, out, count, MPI_DOUBLE, all);
        break;
    case ALLTOALL:
        MPI_Alltoall(in, count, MPI_DOUBLE, out, count, MPI_DOUBLE, all);
        break;
    default:
        check(fail(COLL_ERROR_ARGUMENT, "%s is not simulated", collective_names[kind]));
    }
}

static phrase call_libcoll(collective kind, size_t bytes, int rank)
{
    shape call = {.collective = kind,
                  .commutative = true,
                  .bytes = bytes,
                  .element = collective_reduces(kind) ? sizeof(double) : 1};
    call.order = collective_reduces(kind) ? PLACEMENT_ORDER : ANY_ORDER;
    resources where = {shared.team, USUAL_SLOT_LIMIT, true};
    workload work = workload_of(&call, where);
    decision made = decide(&shared.rules, &work, (steering){0});
    plan *steps = plan_build(&call, where, &made.choice.configuration, rank);
    check(steps ? COLL_OK : fail_for_memory());
    simulate_plan(steps, rank, shared.input);
    free(steps);
    return choice_text(&made.choice);
}

/* Times one call, from when all ranks start together until the last is done. */
static void time_cell(const char *cell, bool by_libcoll, int rank)
{
    phrase name, algorithm_text = {"-"};
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(cell, ":"), cell);
    collective kind = BARRIER;
    size_t bytes = 0;
    check(collective_parse(name.text, &kind));
    check(strchr(cell, ':') && size_parse(strchr(cell, ':') + 1, &bytes)
              ? COLL_OK
              : fail(COLL_ERROR_ARGUMENT, "%s: expected COLLECTIVE:BYTES", cell));
    sg_barrier_wait(shared.line);
    double start = simgrid_get_clock();
    if (by_libcoll)
        algorithm_text = call_libcoll(kind, bytes, rank);
    else
        call_selector(kind, bytes);
    sg_barrier_wait(shared.line);
    if (rank == 0)
        printf("cell %s %zu %.9f %s\n", name.text, bytes, simgrid_get_clock() - start,
               algorithm_text.text);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    check(argc > 4 ? COLL_OK : fail(COLL_ERROR_ARGUMENT, "run this through simulate.py"));
    bool by_libcoll = strcmp(argv[1], "libcoll") == 0;
    if (!shared.team)
        set_up(ranks, (int)strtol(argv[3], NULL, 10), strcmp(argv[2], "tcp") == 0, by_libcoll);
    for (int i = 4; i < argc; i++)
        time_cell(argv[i], by_libcoll, rank);
    MPI_Finalize();
    return 0;
}
