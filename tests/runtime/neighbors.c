/* Graphs in the C API. Each rank has many edges to the next rank, and some to itself and to none.
 * tests/tools/measure runs all five collectives in all forms. */
#include <coll/coll.h>
#include <stdio.h>
#include <stdlib.h>

enum { EDGES = 150, HOLE = -7 };

#define CHECK(condition) ((condition) ? (void)0 : failed(__LINE__))

static void failed(int line)
{
    fprintf(stderr, "line %d: %s\n", line, coll_error_message());
    exit(1);
}

static int peer_at(int edge, int rank, int distance, int size)
{
    return edge % 10 == 0 ? COLL_NO_RANK : edge % 10 == 1 ? rank : (rank + size + distance) % size;
}

static void exchange(coll_team *team, const int *sources)
{
    int sent[EDGES], got[EDGES];
    for (int i = 0; i < EDGES; i++) {
        sent[i] = 1000 * coll_team_rank(team) + i;
        got[i] = HOLE;
    }
    coll_request *request;
    CHECK(coll_ineighbor_alltoall(team, sent, got, 1, COLL_INT32, &request) == COLL_OK);
    CHECK(coll_wait(&request) == COLL_OK);
    for (int i = 0; i < EDGES; i++)
        CHECK(got[i] == (sources[i] == COLL_NO_RANK ? HOLE : 1000 * sources[i] + i));
}

static void make_bad_calls(coll_team *world, coll_team *graph)
{
    int size = coll_team_size(world), data[EDGES];
    size_t ones[EDGES] = {0, 1}, zeros[EDGES] = {0};
    coll_team *none;
    CHECK(coll_team_create_graph(world, 1, &size, 0, NULL, &none) == COLL_ERROR_ARGUMENT && !none);
    CHECK(coll_team_create_graph(world, 0, NULL, -1, NULL, &none) == COLL_ERROR_COUNT);
    CHECK(coll_neighbor_allgather(world, &size, data, 1, COLL_INT32) == COLL_ERROR_STATE);
    CHECK(coll_neighbor_allgather(graph, COLL_IN_PLACE, data, 1, COLL_INT32) == COLL_ERROR_BUFFER);
    CHECK(coll_neighbor_allgatherv(graph, &size, 1, data, NULL, NULL, COLL_INT32) ==
          COLL_ERROR_ARGUMENT);
    CHECK(coll_neighbor_alltoallv(graph, &size, zeros, zeros, data, ones, zeros, COLL_INT32) ==
          COLL_ERROR_COUNT);
}

int main(void)
{
    coll_team *world, *graph, *copy;
    CHECK(coll_init(&world) == COLL_OK);
    int rank = coll_team_rank(world), size = coll_team_size(world), sources[EDGES],
        destinations[EDGES];
    for (int i = 0; i < EDGES; i++) {
        sources[i] = peer_at(i, rank, -1, size);
        destinations[i] = peer_at(i, rank, 1, size);
    }
    CHECK(coll_team_create_graph(world, EDGES, sources, EDGES, destinations, &graph) == COLL_OK);
    make_bad_calls(world, graph);
    exchange(graph, sources);
    CHECK(coll_team_dup(graph, &copy) == COLL_OK && coll_team_free(graph) == COLL_OK);
    exchange(copy, sources);
    CHECK(coll_team_free(copy) == COLL_OK && coll_finalize() == COLL_OK);
    return 0;
}
