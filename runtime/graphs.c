/* coll_team_create_graph: checks the lists of neighbours, copies the team, and gives the copy its
 * graph (runtime/teams/team_graph.h). */
#include "runtime/teams/team.h"
#include "runtime/teams/team_graph.h"

static coll_status check_list(const coll_team *team, const char *name, int count, const int *ranks)
{
    if (count < 0 || count > MOST_EDGES)
        return fail(COLL_ERROR_COUNT, "coll_team_create_graph: %d is no number of %s", count, name);
    if (count && !ranks)
        return fail(COLL_ERROR_ARGUMENT, "coll_team_create_graph: the array of %s is NULL", name);
    for (int i = 0; i < count; i++)
        if (ranks[i] != COLL_NO_RANK && (ranks[i] < 0 || ranks[i] >= team->size))
            return fail(COLL_ERROR_ARGUMENT,
                        "coll_team_create_graph: %s[%d] is %d, and the team has ranks 0 to %d",
                        name, i, ranks[i], team->size - 1);
    return COLL_OK;
}

coll_status coll_team_create_graph(coll_team *team, int source_count, const int *sources,
                                   int destination_count, const int *destinations,
                                   coll_team **graph_team)
{
    if (!team || !graph_team)
        return fail(COLL_ERROR_ARGUMENT,
                    "coll_team_create_graph needs a team, and an address for the new one");
    *graph_team = NULL;
    coll_team *made;
    coll_status status;
    if ((status = check_list(team, "sources", source_count, sources)) != COLL_OK ||
        (status = check_list(team, "destinations", destination_count, destinations)) != COLL_OK ||
        (status = coll_team_dup(team, &made)) != COLL_OK)
        return status;
    graph_release(made->graph);
    status = team_set_graph(
        made, &(neighbor_lists){{destination_count, source_count}, {destinations, sources}});
    if (status == COLL_OK)
        *graph_team = made;
    else
        team_drop(made);
    return status;
}
