#include "algorithms/verifier/random_graph.h"

#include "algorithms/call/peers.h"

#include <stdlib.h>

enum { DIMENSIONS = 3, MOST_DEGREE = 40 };

typedef struct growing_lists {
    int degrees[DIRECTIONS], peers[DIRECTIONS][MOST_DEGREE];
} growing_lists;

static int below(uint64_t *seed, int limit)
{
    return (int)(hash_word(hash_word(2, ++*seed), 1) % (uint64_t)limit);
}

static void make_grid(growing_lists *all, int ranks, uint64_t *seed)
{
    for (int dimension = 0, stride = 1; dimension < DIMENSIONS; dimension++) {
        int rest = ranks / stride, size = dimension == DIMENSIONS - 1 ? rest : 1 + below(seed, 4);
        while (rest % size)
            size--;
        bool periodic = below(seed, 3);
        for (int rank = 0; rank < ranks; rank++) {
            for (int at = rank / stride % size, to = at - 1; to <= at + 1; to += 2) {
                int peer = periodic || (to >= 0 && to < size)
                               ? rank + ((to + size) % size - at) * stride
                               : NOBODY;
                for (int way = 0; way < DIRECTIONS; way++)
                    all[rank].peers[way][all[rank].degrees[way]++] = peer;
            }
        }
        stride *= size;
    }
}

static void insert(growing_lists *own, int way, int peer, uint64_t *seed)
{
    int at = below(seed, ++own->degrees[way]);
    own->peers[way][own->degrees[way] - 1] = own->peers[way][at];
    own->peers[way][at] = peer;
}

static void make_directed_graph(growing_lists *all, int ranks, uint64_t *seed)
{
    for (int left = below(seed, 6 * ranks), hub = below(seed, ranks); left > 0; left--) {
        int from = below(seed, 5) ? below(seed, ranks) : hub,
            to = below(seed, 5) ? below(seed, ranks) : hub;
        for (int repeats = below(seed, 4) ? 1 : 3; repeats > 0; repeats--) {
            if (more(all[from].degrees[OUTGOING], all[to].degrees[INCOMING]) == MOST_DEGREE)
                break;
            bool is_null = below(seed, 12) == 0;
            insert(&all[from], OUTGOING, is_null ? NOBODY : to, seed);
            insert(&all[to], INCOMING, is_null ? NOBODY : from, seed);
        }
    }
}

static void learn_places(arena *memory, graph **graphs, const layout *team, int node)
{
    size_t size = (size_t)part_size(&team->nodes, node);
    const int *members = part_members(&team->nodes, node);
    edge_places *told = arena_take(memory, size * size, sizeof *told),
                *heard = arena_take(memory, size, sizeof *heard);
    for (size_t i = 0; i < size; i++)
        graph_tell_places(graphs[members[i]], team, told + i * size);
    for (size_t i = 0; i < size; i++) {
        for (size_t sender = 0; sender < size; sender++)
            heard[sender] = told[sender * size + i];
        graph_learn_places(graphs[members[i]], team, heard);
    }
}

static size_t list_crossings(graph *const *graphs, const layout *team, int node, crossing *list)
{
    size_t count = 0;
    for (int i = 0; i < part_size(&team->nodes, node); i++) {
        int rank = part_members(&team->nodes, node)[i];
        count += graph_list_crossings(graphs[rank], team, rank, list ? list + count : NULL);
    }
    return count;
}

static void learn_crossings(graph **graphs, const layout *team)
{
    size_t most = 0;
    for (int node = 0; node < team->nodes.count; node++)
        most = larger(most, list_crossings(graphs, team, node, NULL));
    for (int rank = 0; rank < team->size; rank++) {
        crossing *list = malloc((most + 1) * sizeof *list);
        if (!list)
            abort();
        graph_learn_crossings(graphs[rank], list,
                              list_crossings(graphs, team, team->nodes.part_of[rank], list), most);
    }
}

graph **random_graphs(arena *memory, const layout *team, uint64_t seed, bool with_crossings)
{
    growing_lists *all = arena_take(memory, (size_t)team->size, sizeof *all);
    graph **graphs = arena_take(memory, (size_t)team->size, sizeof(graph *));
    bool is_cartesian = below(&seed, 3) == 0;
    (is_cartesian ? make_grid : make_directed_graph)(all, team->size, &seed);
    for (int rank = 0; rank < team->size; rank++) {
        const growing_lists *own = &all[rank];
        neighbor_lists lists = {{own->degrees[OUTGOING], own->degrees[INCOMING]},
                                {own->peers[OUTGOING], own->peers[INCOMING]},
                                is_cartesian};
        if (!(graphs[rank] = graph_create(team, rank, &lists)))
            abort();
    }
    for (int node = 0; node < team->nodes.count; node++)
        learn_places(memory, graphs, team, node);
    if (with_crossings)
        learn_crossings(graphs, team);
    return graphs;
}
