#include "algorithms/call/graph.h"

#include <stdlib.h>

static uint64_t new_serial(void)
{
    static _Atomic uint64_t last;
    return ++last;
}

/* Allocates a graph in one block, with room for its edges and then its peers. */
static graph *allocate(const int degrees[DIRECTIONS], int *peers[DIRECTIONS])
{
    size_t count = (size_t)degrees[OUTGOING] + (size_t)degrees[INCOMING];
    graph *made = calloc(1, sizeof *made + count * (sizeof(edge) + sizeof(int)));
    if (!made)
        return NULL;
    edge *edges = (edge *)(made + 1);
    for (int way = 0, before = 0; way < DIRECTIONS; before += degrees[way++]) {
        made->lists.degrees[way] = degrees[way];
        made->lists.peers[way] = peers[way] = (int *)(edges + count) + before;
        made->edges[way] = (edge_list){edges + before, edges + before};
    }
    atomic_init(&made->users, 1);
    return made;
}

static int by_place_and_turn(const void *left, const void *right)
{
    const edge *a = left, *b = right;
    return a->place != b->place ? a->place - b->place : a->turn - b->turn;
}

/* Lists the edges in order of their peers' distance around the team, so that the ranks do not all
 * start with the same peer. */
static void list_edges(graph *own, const layout *team, int rank, int way)
{
    edge_list *list = &own->edges[way];
    for (int block = 0; block < own->lists.degrees[way]; block++) {
        int peer = own->lists.peers[way][block];
        if (peer < 0)
            continue;
        bool is_local = team->nodes.part_of[peer] == team->nodes.part_of[rank];
        *list->end++ = (edge){
            peer, block, .turn = block ^ (way == INCOMING && own->lists.is_cartesian),
            .place = ((way == OUTGOING ? peer - rank : rank - peer) + team->size) % team->size,
            .reach = peer == rank ? TO_SELF
                     : is_local   ? ON_NODE
                                  : OFF_NODE};
    }
    qsort(list->first, (size_t)(list->end - list->first), sizeof(edge), by_place_and_turn);
}

static void number_edges(edge_list list, int way)
{
    int places = 0;
    for (edge *one = list.first; one < list.end; one++) {
        one->turn = one > list.first && one[-1].peer == one->peer ? one[-1].turn + 1 : 0;
        one->place = way == OUTGOING && one->reach == ON_NODE ? places++ : 0;
    }
    for (edge *next = list.end; next > list.first; next--) {
        edge *one = next - 1;
        one->repeats = next < list.end && next->turn ? next->repeats : one->turn + 1;
        one->places = places;
    }
}

graph *graph_create(const layout *team, int rank, const neighbor_lists *lists)
{
    int *peers[DIRECTIONS];
    graph *made = allocate(lists->degrees, peers);
    if (!made)
        return NULL;
    for (int way = 0; way < DIRECTIONS; way++)
        for (int block = 0; block < lists->degrees[way]; block++)
            peers[way][block] = lists->peers[way][block];
    made->lists.is_cartesian = lists->is_cartesian;
    made->serial = new_serial();
    for (int way = 0; way < DIRECTIONS; way++) {
        list_edges(made, team, rank, way);
        number_edges(made->edges[way], way);
    }
    return made;
}

/* This graph follows from the layout alone, so all such graphs can keep the serial number 0. */
graph *graph_of_node(const layout *team, int rank)
{
    int size = part_size(&team->nodes, team->nodes.part_of[rank]), *peers[DIRECTIONS];
    graph *made = allocate((int[]){size, size}, peers);
    if (!made)
        return NULL;
    for (int local = 0; local < size; local++)
        peers[OUTGOING][local] = peers[INCOMING][local] = layout_neighbour(team, rank, local);
    for (int way = 0, me = team->local_index[rank]; way < DIRECTIONS; way++) {
        *made->edges[way].end++ = (edge){rank, me, .repeats = 1, .reach = TO_SELF};
        for (int distance = 1; distance < size; distance++) {
            int local = (way == OUTGOING ? me + distance : me + size - distance) % size;
            *made->edges[way].end++ =
                (edge){peers[way][local],  local,           .repeats = 1, .place = distance - 1,
                       .places = size - 1, .reach = ON_NODE};
        }
    }
    return made;
}

graph *graph_share(graph *shared)
{
    if (shared)
        atomic_fetch_add_explicit(&shared->users, 1, memory_order_relaxed);
    return shared;
}

void graph_release(graph *shared)
{
    if (!shared || atomic_fetch_sub_explicit(&shared->users, 1, memory_order_acq_rel) > 1)
        return;
    free(shared->crossings);
    free(shared);
}

void graph_tell_places(const graph *own, const layout *team, edge_places *told)
{
    for (const edge *one = own->edges[OUTGOING].first; one < own->edges[OUTGOING].end; one++)
        if (one->reach == ON_NODE && one->turn == 0)
            told[team->local_index[one->peer]] =
                (edge_places){one->place, one->repeats, one->places};
}

void graph_learn_places(graph *own, const layout *team, const edge_places *heard)
{
    for (edge *one = own->edges[INCOMING].first; one < own->edges[INCOMING].end; one++) {
        if (one->reach != ON_NODE)
            continue;
        edge_places theirs = heard[team->local_index[one->peer]];
        one->place = theirs.first + one->turn;
        one->places = theirs.repeats == one->repeats ? theirs.places : 0;
    }
}

size_t graph_list_crossings(const graph *own, const layout *team, int rank, crossing *list)
{
    size_t count = 0;
    for (int way = 0; way < DIRECTIONS; way++) {
        for (const edge *one = own->edges[way].first; one < own->edges[way].end; one++) {
            if (one->reach == OFF_NODE && list)
                list[count] = (crossing){way,
                                         team->nodes.part_of[one->peer],
                                         way == OUTGOING ? rank : one->peer,
                                         way == OUTGOING ? one->peer : rank,
                                         one->turn,
                                         one->block};
            count += one->reach == OFF_NODE;
        }
    }
    return count;
}

static int by_node_and_ranks(const void *left, const void *right)
{
    const crossing *a = left, *b = right;
    return a->direction != b->direction       ? a->direction - b->direction
           : a->other_node != b->other_node   ? a->other_node - b->other_node
           : a->source != b->source           ? a->source - b->source
           : a->destination != b->destination ? a->destination - b->destination
                                              : a->turn - b->turn;
}

void graph_learn_crossings(graph *own, crossing *all, size_t count, size_t most)
{
    qsort(all, count, sizeof *all, by_node_and_ranks);
    own->crossings = all;
    own->crossing_count = count;
    own->most_crossings = most;
    own->serial = new_serial();
}
