#include "mpi/communicators/process_topology.h"

#include "mpi/host/edge_order.h"
#include "runtime/progress/team_failure.h"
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

static bool repeats_an_edge_in(const graph *edges)
{
    for (const edge *one = edges->edges[INCOMING].first; one < edges->edges[INCOMING].end; one++)
        if (one->repeats > 1)
            return true;
    return false;
}

void process_topology_pass_on(MPI_Comm comm, coll_team *team)
{
    int kind;
    if (team->graph || team->failure || PMPI_Topo_test(comm, &kind) != MPI_SUCCESS ||
        kind == MPI_UNDEFINED)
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
    if (team->graph && !lists.is_cartesian && repeats_an_edge_in(team->graph))
        edge_order_learn();
}
