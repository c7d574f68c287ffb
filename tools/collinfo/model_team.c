#include "tools/collinfo/collinfo.h"

#include "topology/described.h"

#include <stdlib.h>

enum { MOST_RANKS = 1 << 20 };

enum { BYTES = 1, NODES, PPN, CROWDED, NONCOMMUTATIVE, NO_MPI, TOPOLOGY, TCP };
static const struct option options[] = {{"bytes", 1, 0, BYTES},
                                        {"nodes", 1, 0, NODES},
                                        {"ppn", 1, 0, PPN},
                                        {"crowded", 0, 0, CROWDED},
                                        {"noncommutative", 0, 0, NONCOMMUTATIVE},
                                        {"no-mpi", 0, 0, NO_MPI},
                                        {"tcp", 0, 0, TCP},
                                        {"topology", 1, 0, TOPOLOGY},
                                        {0}};

static coll_status read_option(int letter, const char *value, void *context)
{
    model_team *team = context;
    if (letter == NODES)
        return argument_number("--nodes", value, 1, MOST_RANKS, &team->nodes);
    if (letter == PPN)
        return argument_number("--ppn", value, 1, MOST_RANKS, &team->ranks_per_node);
    if (letter == BYTES && (!size_parse(value, &team->bytes) || team->bytes > MIB * MIB))
        return fail(COLL_ERROR_ARGUMENT, "--bytes %s: expected a size such as 64K, up to 1T",
                    value);
    if (letter == TOPOLOGY)
        team->topology = value;
    team->crowded |= letter == CROWDED;
    team->noncommutative |= letter == NONCOMMUTATIVE;
    team->tcp |= letter == TCP;
    team->no_mpi |= letter == NO_MPI;
    return COLL_OK;
}

static coll_status lay_out(model_team *team, const locality *cores, int core_count)
{
    if (team->nodes > MOST_RANKS / team->ranks_per_node)
        return fail(COLL_ERROR_ARGUMENT, "a team may have at most %d ranks", MOST_RANKS);
    int size = team->nodes * team->ranks_per_node;
    if (!(team->localities = calloc((size_t)size, sizeof(locality))))
        return fail_for_memory();
    team->crowded |= cores && team->ranks_per_node > core_count;
    for (int rank = 0; rank < size; rank++) {
        if (cores)
            team->localities[rank] = cores[rank % team->ranks_per_node % core_count];
        team->localities[rank].node = (uint64_t)(rank / team->ranks_per_node);
        team->localities[rank].crowded = team->crowded;
    }
    team->layout = layout_create(team->localities, NULL, size);
    return team->layout ? COLL_OK : fail_for_memory();
}

coll_status model_team_read(int argc, char **argv, model_team *team)
{
    int usual_ranks = team->ranks_per_node, core_count = 0;
    locality *cores = NULL;
    team->ranks_per_node = 0;
    coll_status status = arguments_read(argc, argv, options, collinfo_usage, read_option, team);
    if (status == COLL_OK && team->topology)
        status = described_cores(team->topology, &cores, &core_count);
    if (!team->ranks_per_node)
        team->ranks_per_node = cores ? core_count : usual_ranks;
    if (status == COLL_OK)
        status = lay_out(team, cores, core_count);
    free(cores);
    return status;
}

workload model_workload(const model_team *team, collective kind)
{
    bool sized = kind != BARRIER && !collective_hides_sizes(kind),
         reduces = collective_reduces(kind);
    return (workload){kind,
                      team->layout->size,
                      sized ? team->bytes : 0,
                      reduces && team->bytes % 4 == 0 ? 4 : 1,
                      !(reduces && team->noncommutative),
                      {team->layout, USUAL_SLOT_LIMIT, true}};
}

void model_team_free(model_team *team)
{
    layout_release(team->layout);
    free(team->localities);
}
