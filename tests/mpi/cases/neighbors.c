/* The neighbourhood collectives. Every int says which edge it was sent along, and where in its
 * block.
 */
#include "mpi/cases/cases.h"

#include <stdlib.h>

/* Of a graph's edges between two ranks, it has the first meet the last, and libcoll follows it. */
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 40100000
#define HOST_REVERSES_ALLTOALL true
#else
#define HOST_REVERSES_ALLTOALL false
#endif

enum { ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW, KINDS };
enum { BLOCKING, NONBLOCKING, PERSISTENT_FORM, FORMS };
enum { OUT, IN, MOST_EDGES = 32, HOLE = -7 };

typedef struct neighborhood {
    MPI_Comm comm;
    bool is_cartesian;
    int degrees[2], peers[2][MOST_EDGES];
} neighborhood;

typedef struct side {
    int *data;
    int spacing; /* in ints */
    int counts[MOST_EDGES], offsets[MOST_EDGES];
    MPI_Aint addresses[MOST_EDGES];
    MPI_Datatype type, types[MOST_EDGES];
} side;

typedef struct attempt {
    const neighborhood *on;
    int kind, scale, salt;
    side sides[2];
} attempt;

/* The same at both ends of an edge, and different for the edges between two ranks. */
static int edge_number(const attempt *call, int way, int block)
{
    const neighborhood *on = call->on;
    int me, peer = on->peers[way][block], turn = on->is_cartesian ? block ^ way : 0;
    MPI_Comm_rank(on->comm, &me);
    bool from_last = way == IN && call->kind == ALLTOALL && HOST_REVERSES_ALLTOALL;
    for (int i = 0; !on->is_cartesian && i < on->degrees[way]; i++)
        turn += on->peers[way][i] == peer && (from_last ? i > block : i < block);
    int sender = way == OUT ? me : peer, receiver = way == OUT ? peer : me;
    return call->kind <= ALLGATHERV ? sender : (turn * size + receiver) * size + sender;
}

static int count_of(const attempt *call, int number)
{
    int which = (number + number / size + number / size / size + call->salt) % 4;
    return call->kind == ALLGATHER || call->kind == ALLTOALL
               ? call->scale
               : (int[]){call->scale, 0, call->scale / 2 + 1, 3}[which];
}

static int value_of(const attempt *call, int number, int index)
{
    return number * 100003 + index * 7 + call->salt;
}

static void lay_out(attempt *call, int way, MPI_Datatype spaced)
{
    side *own = &call->sides[way];
    bool in_order = call->kind == ALLTOALL || call->kind == ALLGATHER;
    int degree = call->on->degrees[way], room = call->scale + 3 * !in_order;
    own->spacing = (call->salt + rank) >> way & 1 ? 2 : 1;
    own->type = own->spacing == 2 ? spaced : MPI_INT;
    own->data = allocate((size_t)(degree + 1) * room * own->spacing + 1, sizeof(int));
    for (int block = 0; block < degree; block++) {
        own->counts[block] = call->on->peers[way][block] == MPI_PROC_NULL
                                 ? 2
                                 : count_of(call, edge_number(call, way, block));
        own->offsets[block] = (in_order ? block : degree - 1 - block) * room;
        own->addresses[block] = (MPI_Aint)sizeof(int) * own->offsets[block] * own->spacing;
        own->types[block] = own->type;
    }
}

static void fill(const attempt *call)
{
    const side *out = &call->sides[OUT], *in = &call->sides[IN];
    int me;
    MPI_Comm_rank(call->on->comm, &me);
    for (int i = 0; call->kind <= ALLGATHERV && i < count_of(call, me); i++)
        out->data[(size_t)i * out->spacing] = value_of(call, me, i);
    for (int block = 0; call->kind > ALLGATHERV && block < call->on->degrees[OUT]; block++)
        for (int i = 0, number = edge_number(call, OUT, block);
             call->on->peers[OUT][block] != MPI_PROC_NULL && i < out->counts[block]; i++)
            out->data[(size_t)(out->offsets[block] + i) * out->spacing] = value_of(call, number, i);
    for (int block = 0; block < call->on->degrees[IN]; block++)
        for (int i = 0; i < call->scale * in->spacing; i++)
            in->data[in->offsets[block] * in->spacing + i] = HOLE;
}

static void verify(const attempt *call)
{
    const side *in = &call->sides[IN];
    for (int block = 0; block < call->on->degrees[IN]; block++) {
        int count = call->on->peers[IN][block] == MPI_PROC_NULL ? 0 : in->counts[block],
            number = edge_number(call, IN, block);
        for (int i = 0; i < more(count, call->scale) * in->spacing; i++) {
            bool is_data = i % in->spacing == 0 && i / in->spacing < count;
            int found = in->data[in->offsets[block] * in->spacing + i];
            CHECK(is_data ? found == value_of(call, number, i / in->spacing)
                          : found == HOLE || i >= call->scale * in->spacing);
        }
    }
}

#define IN_FORM(name, suffix, ...)                                                                 \
    (form == BLOCKING ? MPI_Neighbor_##name##suffix(__VA_ARGS__, comm)                             \
     : form == NONBLOCKING                                                                         \
         ? MPI_Ineighbor_##name##suffix(__VA_ARGS__, comm, request)                                \
         : INIT##suffix(Neighbor_##name)(__VA_ARGS__, comm, MPI_INFO_NULL, request))
#define INIT(Name) PERSISTENT(Name)
#define INIT_c(Name) MPI_##Name##_init_c
#define ISSUE(suffix, counts, offsets)                                                             \
    (call->kind == ALLGATHER                                                                       \
         ? IN_FORM(allgather, suffix, out->data, own, out->type, in->data, own, in->type)          \
     : call->kind == ALLGATHERV ? IN_FORM(allgatherv, suffix, out->data, own, out->type, in->data, \
                                          (counts)[IN], (offsets)[IN], in->type)                   \
     : call->kind == ALLTOALL                                                                      \
         ? IN_FORM(alltoall, suffix, out->data, own, out->type, in->data, own, in->type)           \
     : call->kind == ALLTOALLV                                                                     \
         ? IN_FORM(alltoallv, suffix, out->data, (counts)[OUT], (offsets)[OUT], out->type,         \
                   in->data, (counts)[IN], (offsets)[IN], in->type)                                \
         : IN_FORM(alltoallw, suffix, out->data, (counts)[OUT], out->addresses, out->types,        \
                   in->data, (counts)[IN], in->addresses, in->types))

static int issue(const attempt *call, int form, MPI_Request *request)
{
    const side *out = &call->sides[OUT], *in = &call->sides[IN];
    MPI_Comm comm = call->on->comm;
    int me;
    MPI_Comm_rank(comm, &me);
    int own = count_of(call, me);
#if MPI_VERSION >= 4
    MPI_Count large_counts[2][MOST_EDGES];
    MPI_Aint large_offsets[2][MOST_EDGES];
    for (int i = 0; i < 2 * MOST_EDGES; i++) {
        large_counts[i % 2][i / 2] = call->sides[i % 2].counts[i / 2];
        large_offsets[i % 2][i / 2] = call->sides[i % 2].offsets[i / 2];
    }
    if ((call->salt / 4 + rank) % 2)
        return ISSUE(_c, large_counts, large_offsets);
#endif
    const int *counts[] = {out->counts, in->counts}, *offsets[] = {out->offsets, in->offsets};
    return ISSUE(, counts, offsets);
}

static void try_call(attempt call, int form, MPI_Datatype spaced)
{
    lay_out(&call, OUT, spaced);
    lay_out(&call, IN, spaced);
    fill(&call);
    MPI_Request request = MPI_REQUEST_NULL;
    CHECK(issue(&call, form, &request) == MPI_SUCCESS);
    for (int round = 0; round < (form == PERSISTENT_FORM ? 2 : 1); round++) {
        if (form == PERSISTENT_FORM) {
            call.salt += 4; /* other values, and the same counts */
            fill(&call);
            MPI_Start(&request);
        }
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        verify(&call);
    }
    if (form == PERSISTENT_FORM)
        MPI_Request_free(&request);
    free(call.sides[OUT].data);
    free(call.sides[IN].data);
}

/* It starts with a nonblocking call, and frees the communicator. */
static void try_all(neighborhood *on)
{
    static const int scales[] = {1, 0, 40, 900, 9000, 70001};
    static int salt;
    MPI_Datatype spaced;
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    for (int kind = 0; kind < KINDS; kind++, salt++)
        for (int i = 0; i < (int)LENGTH(scales); i++)
            try_call((attempt){on, kind, scales[i], salt++}, (1 + kind + i) % FORMS, spaced);
    MPI_Type_free(&spaced);
    MPI_Comm_free(&on->comm);
}

static neighborhood grid_of(MPI_Comm comm)
{
    neighborhood on = {comm, true};
    MPI_Cartdim_get(comm, &on.degrees[OUT]);
    on.degrees[IN] = on.degrees[OUT] *= 2;
    for (int way = OUT; way <= IN; way++)
        for (int block = 0; block < on.degrees[way]; block += 2)
            MPI_Cart_shift(comm, block / 2, 1, &on.peers[way][block], &on.peers[way][block + 1]);
    return on;
}

static neighborhood distributed_graph_of(MPI_Comm comm)
{
    neighborhood on = {comm};
    int weighted, weights[2][MOST_EDGES];
    MPI_Dist_graph_neighbors_count(comm, &on.degrees[IN], &on.degrees[OUT], &weighted);
    MPI_Dist_graph_neighbors(comm, on.degrees[IN], on.peers[IN], weights[IN], on.degrees[OUT],
                             on.peers[OUT], weights[OUT]);
    return on;
}

/* With periodic dimensions of size 1 and, on an even number of ranks, 2; and one with ends. */
CASE(neighbors_on_a_grid)
{
    MPI_Comm grid, plane;
    int width = size % 2 ? size : 2;
    MPI_Cart_create(MPI_COMM_WORLD, 3, (int[]){width, 1, size / width}, (int[]){1, 1, 0}, 0, &grid);
    MPI_Cart_sub(grid, (int[]){0, 1, 1}, &plane);
    neighborhood whole = grid_of(grid), part = grid_of(plane);
    try_all(&whole);
    try_all(&part);
}

/* Rank 0 is joined to each other rank by two edges. The calls run on a copy. */
CASE(neighbors_on_a_star)
{
    CHECK(2 * (size - 1) <= MOST_EDGES);
    int ends[MOST_EDGES], edges[2 * MOST_EDGES] = {0};
    for (int i = 0; i < size; i++)
        ends[i] = 2 * (size - 1) + 2 * i;
    for (int i = 0; i < 2 * (size - 1); i++)
        edges[i] = 1 + i % (size - 1);
    MPI_Comm star;
    MPI_Graph_create(MPI_COMM_WORLD, size, ends, edges, 0, &star);
    neighborhood on = {0};
    MPI_Comm_dup(star, &on.comm);
    MPI_Comm_free(&star);
    for (int way = OUT; way <= IN; way++) {
        MPI_Graph_neighbors_count(on.comm, rank, &on.degrees[way]);
        MPI_Graph_neighbors(on.comm, rank, on.degrees[way], on.peers[way]);
    }
    try_all(&on);
}

/* Each is made when the one before is freed, so its team may inherit that one's plans. */
CASE(neighbors_on_directed_graphs)
{
    int weights[MOST_EDGES] = {0}, peers[2][MOST_EDGES];
    const int distances[] = {1, 0, 2, 1, 3, 1};
    for (int shift = 0; shift < 2; shift++) {
        for (int i = 0; i < (int)LENGTH(distances); i++) {
            peers[OUT][i] = (rank + distances[i] + shift) % size;
            peers[IN][LENGTH(distances) - 1 - i] = (rank + 4 * size - distances[i] - shift) % size;
        }
        MPI_Comm comm;
        MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, LENGTH(distances), peers[IN], weights,
                                       LENGTH(distances), peers[OUT], weights, MPI_INFO_NULL, 0,
                                       &comm);
        neighborhood on = distributed_graph_of(comm);
        try_all(&on);
    }
    /* A chain, which rank 0 alone describes. */
    CHECK(size <= MOST_EDGES);
    int ones[MOST_EDGES];
    for (int i = 0; i < size - 1; i++) {
        peers[IN][i] = i;
        peers[OUT][i] = i + 1;
        ones[i] = 1;
    }
    MPI_Comm chain;
    MPI_Dist_graph_create(MPI_COMM_WORLD, rank == 0 ? size - 1 : 0, peers[IN], ones, peers[OUT],
                          weights, MPI_INFO_NULL, 0, &chain);
    neighborhood on = distributed_graph_of(chain);
    try_all(&on);
}

static MPI_Comm line_of_ranks(bool periodic)
{
    MPI_Comm line;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &(int){periodic}, 0, &line);
    MPI_Comm_set_name(line, "line");
    MPI_Comm_set_errhandler(line, MPI_ERRORS_RETURN);
    return line;
}

CASE(halo_within_one_array)
{
    MPI_Comm ring = line_of_ranks(true);
    int cells[] = {HOLE, 2 * rank, 2 * rank + 1, HOLE}, ones[] = {1, 1};
    MPI_Neighbor_alltoallv(cells, ones, (int[]){1, 2}, MPI_INT, cells, ones, (int[]){0, 3}, MPI_INT,
                           ring);
    CHECK(cells[0] == (2 * rank + 2 * size - 1) % (2 * size) &&
          cells[3] == (2 * rank + 2) % (2 * size));
    MPI_Comm_free(&ring);
}

/* The last rank enters only when the first is through. */
CASE(a_rank_waits_only_for_its_neighbors)
{
    MPI_Comm line = line_of_ranks(false);
    int got[] = {HOLE, HOLE};
    if (rank == size - 1)
        await_go(0);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, got, 1, MPI_INT, line);
    if (rank == 0)
        send_go(size - 1);
    CHECK(got[0] == (rank ? rank - 1 : HOLE) && got[1] == (rank < size - 1 ? rank + 1 : HOLE));
    MPI_Comm_free(&line);
}

static bool has_class(int error, int wanted)
{
    MPI_Error_class(error, &error);
    return error == wanted;
}

/* Each rank has room for less from the left than it is sent. */
CASE(neighbor_counts_differ)
{
    for (int count = 2; count <= 2000; count *= 10) {
        MPI_Comm ring = line_of_ranks(true);
        int *in = allocate(2 * (size_t)count, sizeof(int)),
            *out = allocate(2 * (size_t)count, sizeof(int)), offsets[] = {0, count};
        int error = MPI_Neighbor_alltoallv(in, (int[]){count, count}, offsets, MPI_INT, out,
                                           (int[]){count - 1, count}, offsets, MPI_INT, ring);
        CHECK(has_class(error, MPI_ERR_NOT_SAME));
        MPI_Comm_free(&ring);
        free(in);
        free(out);
    }
}

/* Rank 0 takes its edges for empty, and rank 1 calls another collective on the second ring. */
CASE(neighbors_are_out_of_step)
{
    MPI_Comm rings[] = {line_of_ranks(true), line_of_ranks(true)};
    int sent[] = {1, 1}, got[] = {HOLE, HOLE};
    int error = MPI_Neighbor_alltoall(sent, rank, MPI_INT, got, rank, MPI_INT, rings[0]);
    CHECK(rank == 0 ? error == MPI_SUCCESS : has_class(error, MPI_ERR_NOT_SAME));
    error = (rank ? MPI_Neighbor_allgather : MPI_Neighbor_alltoall)(sent, 1, MPI_INT, got, 1,
                                                                    MPI_INT, rings[1]);
    CHECK(has_class(error, MPI_ERR_NOT_SAME) && got[0] == HOLE && got[1] == HOLE);
    MPI_Comm_free(&rings[0]);
    MPI_Comm_free(&rings[1]);
}

CASE(neighbor_arguments_are_checked)
{
    MPI_Comm ring = line_of_ranks(true), plain, lopsided;
    int got[2];
    CHECK(has_class(MPI_Neighbor_allgather(MPI_IN_PLACE, 1, MPI_INT, got, 1, MPI_INT, ring),
                    MPI_ERR_BUFFER));
    CHECK(has_class(MPI_Neighbor_allgather(&rank, -1, MPI_INT, got, 1, MPI_INT, ring),
                    MPI_ERR_COUNT));
    MPI_Comm_split(ring, 0, 0, &plain);
    CHECK(has_class(MPI_Neighbor_allgather(&rank, 1, MPI_INT, got, 1, MPI_INT, plain),
                    MPI_ERR_TOPOLOGY));
    /* A graph whose one edge is listed at one end is fine for other calls. */
    int ends[MOST_EDGES];
    for (int i = 0; i < size; i++)
        ends[i] = 1;
    MPI_Graph_create(MPI_COMM_WORLD, size, ends, &(int){size - 1}, 0, &lopsided);
    check_sum(lopsided, 0);
    MPI_Comm_free(&lopsided);
    MPI_Comm_free(&plain);
    MPI_Comm_free(&ring);
}

CASE(neighbors_after_idup)
{
    MPI_Comm line = line_of_ranks(false), copy;
    MPI_Request request;
    MPI_Comm_idup(line, &copy, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < 3; i++) {
        int got[] = {HOLE, HOLE};
        if (i == 1)
            MPI_Neighbor_allgather(&rank, 1, MPI_INT, got, 1, MPI_INT, copy);
        else
            MPI_Ineighbor_allgather(&rank, 1, MPI_INT, got, 1, MPI_INT, copy, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK(got[0] == (rank ? rank - 1 : HOLE) && got[1] == (rank < size - 1 ? rank + 1 : HOLE));
    }
    MPI_Comm_free(&copy);
    MPI_Comm_free(&line);
}
