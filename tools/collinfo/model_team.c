#include "tools/collinfo/collinfo.h"

#include <stdlib.h>

enum { MOST_RANKS = 1 << 20 };

enum { BYTES = 1, NODES, PPN, CROWDED, NONCOMMUTATIVE, NO_MPI };
static const struct option options[] = {{"bytes", 1, 0, BYTES},
                                        {"nodes", 1, 0, NODES},
                                        {"ppn", 1, 0, PPN},
                                        {"crowded", 0, 0, CROWDED},
                                        {"noncommutative", 0, 0, NONCOMMUTATIVE},
                                        {"no-mpi", 0, 0, NO_MPI},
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
    team->crowded |= letter == CROWDED;
    team->noncommutative |= letter == NONCOMMUTATIVE;
    team->no_mpi |= letter == NO_MPI;
    return COLL_OK;
}

coll_status model_team_read(int argc, char **argv, model_team *team)
{
    coll_status status = arguments_read(argc, argv, options, collinfo_usage, read_option, team);
    if (status != COLL_OK)
        return status;
    if (team->nodes > MOST_RANKS / team->ranks_per_node)
        return fail(COLL_ERROR_ARGUMENT, "a team may have at most %d ranks", MOST_RANKS);
    int size = team->nodes * team->ranks_per_node;
    if (!(team->localities = calloc((size_t)size, sizeof(locality))))
        return fail_for_memory();
    for (int rank = 0; rank < size; rank++) {
        team->localities[rank].node = (uint64_t)(rank / team->ranks_per_node);
        team->localities[rank].crowded = team->crowded;
    }
    team->layout = layout_create(team->localities, NULL, size);
    return team->layout ? COLL_OK : fail_for_memory();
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
