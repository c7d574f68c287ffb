/* Receivers that give their buffer's capacity as the count. What was sent must arrive, and the rest
 * of the buffer must stay as it was. */
#include "harness/random.h"
#include "mpi/cases/cases.h"

#include <stdlib.h>

enum { BCAST, GATHERV, SCATTERV, ALLTOALLV, NEIGHBOR_ALLTOALLV, KINDS };
enum { UNTOUCHED = -7, MOST_RANKS = 20, MOST_INTS = 150000, MOST_BCAST_INTS = 1024 };

/* The ints that one rank sends another, and those that the other has room for. */
typedef struct lengths {
    int sent, room;
} lengths;

typedef struct side {
    int *data;
    int spacing; /* 2 if a hole follows each int */
    MPI_Datatype type;
    int blocks, peers[MOST_RANKS], counts[MOST_RANKS], offsets[MOST_RANKS];
} side;

typedef struct attempt {
    int kind, root, most;
    bool is_blocking;
    uint64_t seed;
    MPI_Comm line;
    side out, in;
} attempt;

static int some_count(uint64_t *seed, int most)
{
    return 1 + random_below(seed, (size_t)more(1, most >> random_below(seed, 18)));
}

/* Both ends of a block draw the same. */
static lengths lengths_between(const attempt *call, int sender, int receiver)
{
    uint64_t common = call->seed,
             seed = hash_word(call->seed, (uint64_t)sender * MOST_RANKS + (uint64_t)receiver);
    int sent = some_count(call->kind == BCAST ? &common : &seed, call->most);
    bool is_exact = random_below(&seed, 4) == 0 || (call->kind == BCAST && receiver == sender);
    return (lengths){sent,
                     is_exact ? sent : fewer(call->most, sent + some_count(&seed, call->most))};
}

static int value_of(const attempt *call, int sender, int receiver, int index)
{
    return (index * MOST_RANKS + sender) * MOST_RANKS + (call->kind == BCAST ? 0 : receiver);
}

static void list_peers(const attempt *call, side *own, bool sends)
{
    bool is_rooted = call->kind <= SCATTERV, root_has_all = sends == (call->kind == SCATTERV);
    if (call->kind == NEIGHBOR_ALLTOALLV) {
        MPI_Cart_shift(call->line, 0, 1, &own->peers[0], &own->peers[1]);
        own->blocks = 2;
    } else if (call->kind == BCAST || (is_rooted && !root_has_all)) {
        own->peers[own->blocks++] = call->root;
    } else if (!is_rooted || rank == call->root) {
        for (; own->blocks < size; own->blocks++)
            own->peers[own->blocks] = own->blocks;
    }
}

static void lay_out(attempt *call, side *own, bool sends, MPI_Datatype spaced)
{
    uint64_t seed = hash_word(call->seed, 2 * (uint64_t)rank + sends + 1000);
    own->spacing = random_below(&seed, 3) ? 1 : 2;
    own->type = own->spacing == 2 ? spaced : MPI_INT;
    list_peers(call, own, sends);
    int total = 0;
    for (int block = 0; block < own->blocks; total += own->counts[block++]) {
        int peer = own->peers[block];
        own->offsets[block] = total;
        own->counts[block] = peer == MPI_PROC_NULL ? 0
                             : sends               ? lengths_between(call, rank, peer).sent
                                                   : lengths_between(call, peer, rank).room;
    }
    own->data = allocate((size_t)total * (size_t)own->spacing, sizeof(int));
    for (int i = 0; i < total * own->spacing; i++)
        own->data[i] = UNTOUCHED;
}

static int *block_of(const side *own, int block)
{
    return own->data + (size_t)own->offsets[block] * (size_t)own->spacing;
}

#define START(blocking, nonblocking, ...)                                                          \
    (call->is_blocking ? blocking(__VA_ARGS__) : nonblocking(__VA_ARGS__, request))

static int start(const attempt *call, MPI_Request *request)
{
    const side *out = &call->out, *in = &call->in, *own = rank == call->root ? out : in;
    switch (call->kind) {
    case BCAST:
        return START(MPI_Bcast, MPI_Ibcast, own->data, own->counts[0], own->type, call->root,
                     MPI_COMM_WORLD);
    case GATHERV:
        return START(MPI_Gatherv, MPI_Igatherv, out->data, out->counts[0], out->type, in->data,
                     in->counts, in->offsets, in->type, call->root, MPI_COMM_WORLD);
    case SCATTERV:
        return START(MPI_Scatterv, MPI_Iscatterv, out->data, out->counts, out->offsets, out->type,
                     in->data, in->counts[0], in->type, call->root, MPI_COMM_WORLD);
    case ALLTOALLV:
        return START(MPI_Alltoallv, MPI_Ialltoallv, out->data, out->counts, out->offsets, out->type,
                     in->data, in->counts, in->offsets, in->type, MPI_COMM_WORLD);
    default:
        return START(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, out->data, out->counts,
                     out->offsets, out->type, in->data, in->counts, in->offsets, in->type,
                     call->line);
    }
}

static void try_one(attempt *call, MPI_Datatype spaced)
{
    side *out = &call->out, *in = &call->in;
    lay_out(call, out, true, spaced);
    lay_out(call, in, false, spaced);
    for (int block = 0; block < out->blocks; block++)
        for (int i = 0; i < out->counts[block]; i++)
            block_of(out, block)[(size_t)i * (size_t)out->spacing] =
                value_of(call, rank, out->peers[block], i);
    MPI_Request request = MPI_REQUEST_NULL;
    CHECK(start(call, &request) == MPI_SUCCESS);
    CHECK(MPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_SUCCESS);
    for (int block = 0; block < in->blocks && !(call->kind == BCAST && rank == call->root);
         block++) {
        int sender = in->peers[block], sent = lengths_between(call, sender, rank).sent;
        for (int i = 0; i < in->counts[block] * in->spacing; i++)
            CHECK(block_of(in, block)[i] == (i % in->spacing || i / in->spacing >= sent
                                                 ? UNTOUCHED
                                                 : value_of(call, sender, rank, i / in->spacing)));
    }
    free(out->data);
    free(in->data);
}

CASE(receivers_have_more_room_than_they_are_sent)
{
    CHECK(size <= MOST_RANKS);
    uint64_t seed = (uint64_t)parameter("SEED", 1);
    MPI_Datatype spaced;
    MPI_Comm line;
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &(int){false}, false, &line);
    for (int round = 0; round < parameter("ROUNDS", 200); round++) {
        attempt call = {.kind = round % KINDS, .line = line};
        call.root = random_below(&seed, (size_t)size);
        call.most = call.kind == BCAST ? MOST_BCAST_INTS : MOST_INTS >> 4 * random_below(&seed, 4);
        call.is_blocking = random_below(&seed, 2) || parameter("BLOCKING_ONLY", 0);
        call.seed = hash_word(seed, (uint64_t)round);
        try_one(&call, spaced);
    }
    MPI_Comm_free(&line);
    MPI_Type_free(&spaced);
}
