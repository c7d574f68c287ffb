#include "mpi/communicators/process_topology.h"

#include "runtime/calls/calls.h"
#include "runtime/state/team_failure.h"
#include "runtime/teams/reservations.h"
#include "runtime/teams/team.h"
#include "runtime/teams/team_graph.h"

#include <stdlib.h>

_Static_assert(MPI_PROC_NULL < 0, "neighbor_lists takes it as it is");

static void count_neighbors(MPI_Comm comm, int kind, int rank, int degrees[DIRECTIONS])
{
    int count = 0, weighted;
    if (kind == MPI_DIST_GRAPH) {
        PMPI_Dist_graph_neighbors_count(comm, &degrees[INCOMING], &degrees[OUTGOING], &weighted);
        return;
    }
    if (kind == MPI_CART)
        PMPI_Cartdim_get(comm, &count);
    else
        PMPI_Graph_neighbors_count(comm, rank, &count);
    degrees[OUTGOING] = degrees[INCOMING] = kind == MPI_CART ? 2 * count : count;
}

/* `room` has two numbers for each edge, since the host may write weights. */
static void list_neighbors(MPI_Comm comm, int kind, int rank, int *room, neighbor_lists *lists)
{
    int out = lists->degrees[OUTGOING], in = lists->degrees[INCOMING];
    lists->peers[OUTGOING] = lists->peers[INCOMING] = room;
    if (kind == MPI_DIST_GRAPH) {
        int *sources = room + out, *weights = sources + in;
        PMPI_Dist_graph_neighbors(comm, in, sources, weights, out, room, weights + in);
        lists->peers[INCOMING] = sources;
    } else if (kind == MPI_GRAPH) {
        PMPI_Graph_neighbors(comm, rank, out, room);
    } else {
        for (int block = 0; block < out; block += 2)
            PMPI_Cart_shift(comm, block / 2, 1, &room[block], &room[block + 1]);
    }
}

void process_topology_pass_on(MPI_Comm comm, int kind, coll_team *team)
{
    if (team->failure)
        return;
    neighbor_lists lists = {.is_cartesian = kind == MPI_CART};
    count_neighbors(comm, kind, team->rank, lists.degrees);
    size_t edges = (size_t)lists.degrees[OUTGOING] + (size_t)lists.degrees[INCOMING];
    int *room = edges <= MOST_EDGES ? calloc(2 * edges + 1, sizeof *room) : NULL;
    if (!room) {
        team_break(team, fail_for_memory());
        return;
    }
    list_neighbors(comm, kind, team->rank, room, &lists);
    team_set_graph(team, &lists);
    free(room);
}

coll_team *process_topology_edge_team(coll_team *team)
{
    const graph *edges = team->graph;
    /* In a grid of several ranks, each has a neighbour. */
    if (team->failure || team->size == 1 || edges->lists.is_cartesian)
        return NULL;
    uint8_t some_rank_lacks_edges =
        !edges->lists.degrees[OUTGOING] && !edges->lists.degrees[INCOMING];
    coll_status status = operation_run_internal(
        team, &(operation){ALLREDUCE, .in_place = true, .output = &some_rank_lacks_edges,
                           .bytes = 1, .reduction = reduction_predefined(COLL_UINT8, COLL_BOR)});
    coll_team *copy;
    if (status != COLL_OK || !some_rank_lacks_edges || reservations_have_run_out(team))
        return NULL;
    if ((status = coll_team_dup(team, &copy)) != COLL_OK) {
        team_break(team, status);
        return NULL;
    }
    copy->lets_ranks_skip = true;
    if (copy->transport.node)
        copy->transport.node->lets_ranks_skip = true;
    coll_team_set_name(copy, team->name);
    return copy;
}
