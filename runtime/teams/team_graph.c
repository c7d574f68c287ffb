#include "runtime/teams/team_graph.h"

#include "runtime/calls/calls.h"
#include "runtime/planning/plan_making.h"
#include "runtime/state/team_failure.h"

#include <stdlib.h>

/* Buffers for exchanges among the team's ranks on this node. The arrays are indexed by local
 * rank. */
typedef struct node_meeting {
    graph *everybody;
    int size;
    extent *sent, *received;
    edge_places *told, *heard;
    size_t *counts;
} node_meeting;

/* The caller must call meeting_close, even after a failure. */
static coll_status meeting_open(node_meeting *meeting, coll_team *team)
{
    const layout *ranks = team->transport.layout;
    size_t size = (size_t)part_size(&ranks->nodes, ranks->nodes.part_of[team->rank]);
    *meeting = (node_meeting){graph_of_node(ranks, team->rank), (int)size};
    meeting->sent = calloc(size, 2 * sizeof(extent) + sizeof(size_t) + 2 * sizeof(edge_places));
    if (!meeting->everybody || !meeting->sent) {
        team_break(team, fail_for_memory());
        return COLL_ERROR_MEMORY;
    }
    meeting->received = meeting->sent + size;
    meeting->counts = (size_t *)(meeting->received + size);
    meeting->told = (edge_places *)(meeting->counts + size);
    meeting->heard = meeting->told + size;
    return COLL_OK;
}

static void meeting_close(node_meeting *meeting)
{
    graph_release(meeting->everybody);
    free(meeting->sent);
}

static void space_evenly(extent *blocks, int count, size_t stride, size_t bytes)
{
    for (int i = 0; i < count; i++)
        blocks[i] = (extent){(ptrdiff_t)((size_t)i * stride), bytes};
}

static coll_status meet(coll_team *team, const node_meeting *meeting, collective kind,
                        const void *input, void *output)
{
    return operation_run_internal(
        team, &(operation){kind, .input = input, .output = output, .input_blocks = meeting->sent,
                           .output_blocks = meeting->received, .graph = meeting->everybody});
}

static void space_for_neighbors(extent *blocks, const node_meeting *meeting, const coll_team *team,
                                int direction, bool for_all)
{
    edge_list list = team->graph->edges[direction];
    space_evenly(blocks, meeting->size, sizeof(edge_places), for_all ? sizeof(edge_places) : 0);
    for (const edge *one = list.first; one < list.end; one++)
        if (one->reach == ON_NODE)
            blocks[team->transport.layout->local_index[one->peer]].bytes = sizeof(edge_places);
}

/* MPI lets a program make a graph whose ranks list different edges, as long as it runs no
 * neighbourhood collective on it. So except on a grid, a rank writes for all others. They read only
 * what their sources wrote, unless the slot is too short and messages must carry it. */
static coll_status learn_places(coll_team *team, const node_meeting *meeting)
{
    bool tells_all = !team->graph->lists.is_cartesian,
         hears_all =
             tells_all && (size_t)meeting->size * CACHE_LINE > team_resources(team).slot_limit;
    graph_tell_places(team->graph, team->transport.layout, meeting->told);
    space_for_neighbors(meeting->sent, meeting, team, OUTGOING, tells_all);
    space_for_neighbors(meeting->received, meeting, team, INCOMING, hears_all);
    coll_status status = meet(team, meeting, NEIGHBOR_ALLTOALLV, meeting->told, meeting->heard);
    if (status == COLL_OK)
        graph_learn_places(team->graph, team->transport.layout, meeting->heard);
    return status;
}

/* Leaves each local rank's number of crossing edges in `counts`, their sum in *on_node, and the
 * largest sum of any node in *most. */
static coll_status count_crossings(coll_team *team, const node_meeting *meeting, size_t *on_node,
                                   uint64_t *most)
{
    size_t own = graph_list_crossings(team->graph, team->transport.layout, team->rank, NULL);
    space_evenly(meeting->sent, meeting->size, 0, sizeof own);
    space_evenly(meeting->received, meeting->size, sizeof own, sizeof own);
    coll_status status = meet(team, meeting, NEIGHBOR_ALLGATHER, &own, meeting->counts);
    if (status != COLL_OK)
        return status;
    for (int local = 0; local < meeting->size; local++)
        *on_node += meeting->counts[local];
    *most = *on_node;
    return operation_run_internal(
        team, &(operation){ALLREDUCE, .in_place = true, .output = most, .bytes = sizeof *most,
                           .reduction = reduction_predefined(COLL_UINT64, COLL_MAX)});
}

static coll_status learn_crossings(coll_team *team, const node_meeting *meeting)
{
    size_t count = 0;
    uint64_t most = 0;
    coll_status status = count_crossings(team, meeting, &count, &most);
    /* Too many crossings would not fit a slot, and their lists would take much memory. */
    if (status != COLL_OK || most == 0 ||
        most * (STAMP_BYTES + LEAST_PADDED_BYTES) > team_resources(team).slot_limit)
        return status;
    /* This rank's own crossings are listed after the node's, as the input of the exchange. */
    size_t own = meeting->counts[team->transport.local_rank];
    crossing *all = malloc((count + own + 1) * sizeof *all);
    if (!all)
        return team_break(team, fail_for_memory());
    graph_list_crossings(team->graph, team->transport.layout, team->rank, all + count);
    space_evenly(meeting->sent, meeting->size, 0, own * sizeof *all);
    for (size_t local = 0, before = 0; local < (size_t)meeting->size;
         before += meeting->counts[local++])
        meeting->received[local] =
            (extent){(ptrdiff_t)(before * sizeof *all), meeting->counts[local] * sizeof *all};
    status = meet(team, meeting, NEIGHBOR_ALLGATHERV, all + count, all);
    if (status == COLL_OK)
        graph_learn_crossings(team->graph, all, count, most);
    else
        free(all);
    return status;
}

static coll_status learn(coll_team *team, coll_status (*lesson)(coll_team *, const node_meeting *))
{
    if (!team_resources(team).slot_limit || team->transport.layout->nodes.largest == 1)
        return COLL_OK;
    node_meeting meeting;
    coll_status status = meeting_open(&meeting, team);
    if (status == COLL_OK)
        status = lesson(team, &meeting);
    meeting_close(&meeting);
    return status;
}

coll_status team_learn_crossings(coll_team *team)
{
    return team->graph->crossings || team->transport.layout->nodes.count == 1
               ? COLL_OK
               : learn(team, learn_crossings);
}

static bool needs_crossings(coll_team *team)
{
    const partition *nodes = &team->transport.layout->nodes;
    for (collective kind = NEIGHBOR_ALLGATHER;
         nodes->count > 1 && nodes->largest > 1 && kind < COLLECTIVES; kind++) {
        const algorithm *chosen =
            usual_decision(team, &(operation){kind}).choice.configuration.algorithm;
        if (chosen && chosen->needs_crossings)
            return true;
    }
    return false;
}

coll_status team_set_graph(coll_team *team, const neighbor_lists *lists)
{
    if (!(team->graph = graph_create(team->transport.layout, team->rank, lists)))
        return team_break(team, fail_for_memory());
    coll_status status = learn(team, learn_places);
    return status == COLL_OK && needs_crossings(team) ? team_learn_crossings(team) : status;
}
