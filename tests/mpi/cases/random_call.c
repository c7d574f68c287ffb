#include "mpi/cases/random_call.h"

#include "harness/random.h"
#include "mpi/cases/gpu.h"

#include <stdlib.h>
#include <string.h>

typedef enum kind {
    BARRIER,
    BCAST,
    GATHER,
    GATHERV,
    SCATTER,
    SCATTERV,
    ALLGATHER,
    ALLGATHERV,
    ALLTOALL,
    ALLTOALLV,
    ALLTOALLW,
    REDUCE,
    ALLREDUCE,
    SCAN,
    EXSCAN,
    REDUCE_SCATTER,
    REDUCE_SCATTER_BLOCK,
    KINDS
} kind;
typedef enum form { BLOCKING, NONBLOCKING, PERSISTENT, FORMS } form;
enum { MOST_RANKS = 16 };

/* What all members agree on. */
typedef struct script {
    uint64_t seed;
    kind kind;
    form form;
    int root, pairs, member, members;
    bool in_place, large, user_op, maxloc;
    const spelling *reduced_as;
} script;

/* One side's arguments. What means nothing on this rank keeps its rubbish. */
typedef struct arguments {
    void *buffer;
    MPI_Datatype type, types[MOST_RANKS];
    int count, counts[MOST_RANKS], offsets[MOST_RANKS];
    MPI_Count large_counts[MOST_RANKS];
    MPI_Aint large_offsets[MOST_RANKS];
} arguments;

static bool is_irregular(kind of)
{
    return of == GATHERV || of == SCATTERV || of == ALLGATHERV || of == ALLTOALLV ||
           of == ALLTOALLW || of == REDUCE_SCATTER;
}

/* The ints that go from one member to another. */
static int ints_between(const script *plot, int from, int to)
{
    if (!is_irregular(plot->kind))
        return 2 * plot->pairs;
    int key = plot->kind == ALLGATHERV       ? from
              : plot->kind == REDUCE_SCATTER ? to
              : plot->in_place               ? (from + 1) * (to + 1)
                                             : from * MOST_RANKS + to;
    uint64_t state = hash_word(plot->seed, (uint64_t)key);
    return random_below(&state, 4) ? 2 * random_below(&state, (size_t)plot->pairs + 1) : 0;
}

static int value(const script *plot, int from, int to, int i)
{
    bool personal = plot->kind != ALLGATHER && plot->kind != ALLGATHERV && plot->kind != BCAST;
    return (int)(plot->seed % 1000) + from * 1000003 + (personal ? to * 50021 : 0) + i;
}

static void set_block(const script *plot, spelt_buffer *buffer, const spelling *spelt, int start,
                      int from, int to, bool given)
{
    for (int i = 0, ints = ints_between(plot, from, to); i < ints; i++) {
        size_t index = buffer_index(buffer, spelt, start, i);
        buffer->expected[index] = value(plot, from, to, i);
        if (given)
            buffer->memory[index] = buffer->expected[index];
    }
}

static void spell(arguments *side, spelt_buffer *buffer, const spelling *spelt, bool from_bottom)
{
    int *origin = buffer->memory + buffer->origin;
    side->buffer = from_bottom ? MPI_BOTTOM : origin;
    side->type = spelling_type(spelt, from_bottom ? origin : NULL);
}

/* A side of a collective that only moves data: one block for `peer`, or with -1 one for each. */
static void lay_out(const script *plot, uint64_t *own, arguments *side, spelt_buffer *buffer,
                    bool sends, int peer)
{
    const spelling *spelt = &spellings[random_below(own, 3) ? random_below(own, SPELLINGS) : 0];
    bool typed = plot->kind == ALLTOALLW, from_bottom = random_below(own, 5) == 0;
    bool irregular = peer < 0 && is_irregular(plot->kind), swaps = plot->kind >= ALLTOALL;
    spell(side, buffer, spelt, from_bottom);
    int turn = irregular ? random_below(own, (size_t)plot->members) : 0;
    for (int other = more(peer, 0); other < (peer < 0 ? plot->members : peer + 1); other++) {
        int me = plot->member, from = sends ? me : other, to = sends ? other : me;
        int slot = peer < 0 ? (other + turn) % plot->members : 0;
        int offset = slot * (2 * plot->pairs / spelt->ints + irregular) - irregular;
        int start = offset * spelt->extent;
        if (typed) {
            spelt = &spellings[random_below(own, SPELLINGS)];
            start = slot * (4 * plot->pairs + 8) + (spelt->extent < 0 ? 2 * plot->pairs : 0);
            offset = start * (int)sizeof(int);
            side->types[other] =
                spelling_type(spelt, from_bottom ? buffer->memory + buffer->origin : NULL);
        }
        side->count = side->counts[other] = ints_between(plot, from, to) / spelt->ints;
        side->offsets[other] = offset;
        if (!sends && plot->in_place && swaps)
            set_block(plot, buffer, spelt, start, to, from, true);
        bool is_there = other == me && (plot->kind == BCAST || plot->in_place) &&
                        plot->kind != SCATTER && plot->kind != SCATTERV;
        set_block(plot, buffer, spelt, start, from, to, sends || is_there);
    }
}

static void lay_out_movement(const script *plot, uint64_t *own, random_call *call, arguments *send,
                             arguments *receive)
{
    kind of = plot->kind;
    bool is_root = plot->member == plot->root;
    if (of == BCAST) {
        lay_out(plot, own, receive, &call->receive, false, plot->root);
    } else if (of == SCATTER || of == SCATTERV) {
        if (is_root)
            lay_out(plot, own, send, &call->send, true, -1);
        if (is_root && plot->in_place)
            receive->buffer = MPI_IN_PLACE;
        else
            lay_out(plot, own, receive, &call->receive, false, plot->root);
    } else if (of != BARRIER) {
        bool receives = is_root || of > GATHERV;
        if (receives)
            lay_out(plot, own, receive, &call->receive, false, -1);
        if (receives && plot->in_place)
            send->buffer = MPI_IN_PLACE;
        else
            lay_out(plot, own, send, &call->send, true, of >= ALLTOALL ? -1 : plot->root);
    }
}

/* A pair (a, b) is the map x -> a x + b. Composing them is associative, but not commutative. */
static void compose(const int *left[2], int *right[2])
{
    *right[1] = (int)((unsigned)*left[1] * (unsigned)*right[0] + (unsigned)*right[1]);
    *right[0] = (int)((unsigned)*left[0] * (unsigned)*right[0]);
}

static const spelling *composed_as;

static void compose_all(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    const int *places = composed_as->places;
    for (int i = 0, at = 0; i < *count; i++, at += composed_as->extent)
        compose((const int *[]){(int *)left + at + places[0], (int *)left + at + places[1]},
                (int *[]){(int *)right + at + places[0], (int *)right + at + places[1]});
}

/* An MPI_SHORT_INT lies in two ints, with a hole in the first. Its values often tie. */
static void set_term(const script *plot, int *place, int i, int term)
{
    if (plot->maxloc && i % 2 == 0)
        memcpy(place, &(short){(short)(term % 5)}, sizeof(short));
    else
        *place = term;
}

/* Over the first `members`, for the pair that starts at int i. */
static void reduce_pair(const script *plot, int members, int i, int result[2])
{
    for (int from = 0; from < members; from++) {
        int next[] = {value(plot, from, 0, i), value(plot, from, 0, i + 1)};
        /* The indices rise with the ranks, so the first of equal values wins. */
        if (from && plot->maxloc && next[0] % 5 <= result[0] % 5)
            continue;
        if (from && plot->user_op)
            compose((const int *[]){result, result + 1}, (int *[]){next, next + 1});
        for (int half = 0; half < 2; half++)
            result[half] =
                next[half] + (from && !plot->user_op && !plot->maxloc ? result[half] : 0);
    }
}

static void lay_out_reduction(const script *plot, random_call *call, arguments *send,
                              arguments *receive)
{
    const spelling *spelt = plot->reduced_as;
    bool scatters = plot->kind >= REDUCE_SCATTER;
    int all = 0, first = 0, own = ints_between(plot, 0, plot->member);
    for (int to = 0; to < (scatters ? plot->members : 1); to++) {
        first = to == plot->member ? all : first;
        all += ints_between(plot, 0, to);
        send->counts[to] = ints_between(plot, 0, to) / spelt->ints;
    }
    bool receives = plot->kind != REDUCE || plot->member == plot->root;
    bool in_place = receives && plot->in_place;
    spell(send, &call->send, spelt, false);
    if (plot->maxloc) {
        spelling_type_free(&send->type);
        send->type = MPI_SHORT_INT;
    }
    send->count = own / spelt->ints;
    if (in_place)
        send->buffer = MPI_IN_PLACE;
    if (receives)
        receive->buffer = call->receive.memory + call->receive.origin;

    spelt_buffer *input = in_place ? &call->receive : &call->send;
    for (int i = 0; i < all; i++) {
        size_t index = buffer_index(input, spelt, 0, i);
        if (!in_place) /* so that a hole that is copied shows */
            input->memory[index] = ~HOLE;
        set_term(plot, &input->memory[index], i, value(plot, plot->member, 0, i));
        input->expected[index] = input->memory[index];
    }
    int members = plot->kind == SCAN     ? plot->member + 1
                  : plot->kind == EXSCAN ? plot->member
                                         : plot->members;
    for (int i = 0; receives && members && i < own; i += 2) {
        int result[2] = {0};
        reduce_pair(plot, members, first + i, result);
        for (int half = 0; half < 2; half++)
            set_term(plot,
                     &call->receive.expected[buffer_index(&call->receive, spelt, 0, i + half)],
                     half, result[half]);
    }
    call->result_spelling = spelt;
    call->undefined_from = (size_t)own;
    call->undefined_to = in_place ? (size_t)all : 0;
}

#define IN_FORM(Name, name, c, ...)                                                                \
    (plot->form == BLOCKING      ? MPI_##Name##c(__VA_ARGS__)                                      \
     : plot->form == NONBLOCKING ? MPI_I##name##c(__VA_ARGS__, request)                            \
                                 : INIT##c(Name)(__VA_ARGS__, MPI_INFO_NULL, request))
#define INIT PERSISTENT
#define INIT_c(Name) MPI_##Name##_init_c
#define EVEN(side) (side)->buffer, (side)->count, (side)->type
#define IRREGULAR(side, counts, offsets, type)                                                     \
    (side)->buffer, (side)->counts, (side)->offsets, (side)->type
#define VECTORS(count) s->buffer, r->buffer, s->count, s->type, op

/* clang-format off */
#define INVOKE(c, n, at)                                                                                     \
    switch (plot->kind) {                                                                                    \
    case BCAST: return IN_FORM(Bcast, bcast, c, EVEN(r), plot->root, comm);                                  \
    case GATHER: return IN_FORM(Gather, gather, c, EVEN(s), EVEN(r), plot->root, comm);                      \
    case GATHERV: return IN_FORM(Gatherv, gatherv, c, EVEN(s), IRREGULAR(r, n, at, type), plot->root, comm);    \
    case SCATTER: return IN_FORM(Scatter, scatter, c, EVEN(s), EVEN(r), plot->root, comm);                   \
    case SCATTERV: return IN_FORM(Scatterv, scatterv, c, IRREGULAR(s, n, at, type), EVEN(r), plot->root, comm); \
    case ALLGATHER: return IN_FORM(Allgather, allgather, c, EVEN(s), EVEN(r), comm);                         \
    case ALLGATHERV: return IN_FORM(Allgatherv, allgatherv, c, EVEN(s), IRREGULAR(r, n, at, type), comm);       \
    case ALLTOALL: return IN_FORM(Alltoall, alltoall, c, EVEN(s), EVEN(r), comm);                            \
    case ALLTOALLV:                                                                                          \
        return IN_FORM(Alltoallv, alltoallv, c, IRREGULAR(s, n, at, type), IRREGULAR(r, n, at, type), comm);       \
    case ALLTOALLW:                                                                                          \
        return IN_FORM(Alltoallw, alltoallw, c, IRREGULAR(s, n, at, types), IRREGULAR(r, n, at, types), comm);     \
    case REDUCE: return IN_FORM(Reduce, reduce, c, VECTORS(count), plot->root, comm);                        \
    case ALLREDUCE: return IN_FORM(Allreduce, allreduce, c, VECTORS(count), comm);                           \
    case SCAN: return IN_FORM(Scan, scan, c, VECTORS(count), comm);                                          \
    case EXSCAN: return IN_FORM(Exscan, exscan, c, VECTORS(count), comm);                                    \
    case REDUCE_SCATTER: return IN_FORM(Reduce_scatter, reduce_scatter, c, VECTORS(n), comm);                \
    case REDUCE_SCATTER_BLOCK:                                                                               \
        return IN_FORM(Reduce_scatter_block, reduce_scatter_block, c, VECTORS(count), comm);                 \
    default: return IN_FORM(Barrier, barrier, , comm);                                                       \
    }
/* clang-format on */

static int invoke(const script *plot, arguments *s, arguments *r, MPI_Op op, MPI_Comm comm,
                  MPI_Request *request)
{
#if MPI_VERSION >= 4
    for (int i = 0; i < 2 * MOST_RANKS; i++) {
        arguments *side = i % 2 ? s : r;
        side->large_counts[i / 2] = side->counts[i / 2];
        side->large_offsets[i / 2] = side->offsets[i / 2];
    }
    if (plot->large)
        INVOKE(_c, large_counts, large_offsets)
#endif
    INVOKE(, counts, offsets)
}

/* Every octave is as likely, up to blocks of 1 MiB. */
static int any_pairs(uint64_t *seed)
{
    size_t octave = (size_t)1 << random_below(seed, 17);
    return (int)octave + random_below(seed, octave);
}

static script write_script(MPI_Comm comm, uint64_t seed, bool blocking_only)
{
    static const int most_pairs[] = {1, 4, 4, 40, 40, 600, 600, 20000};
    script plot = {.seed = seed};
    MPI_Comm_rank(comm, &plot.member);
    MPI_Comm_size(comm, &plot.members);
    CHECK(plot.members <= MOST_RANKS);
    plot.kind = random_below(&seed, KINDS);
    plot.form = blocking_only ? BLOCKING : random_below(&seed, FORMS);
    plot.root = random_below(&seed, (size_t)plot.members);
    plot.pairs =
        random_below(&seed, (size_t)most_pairs[random_below(&seed, LENGTH(most_pairs))] + 1);
    plot.pairs = fewer(plot.pairs, parameter("MOST_PAIRS", plot.pairs));
    if (parameter("ANY_LENGTH", 0)) {
        static const kind changing[] = {BCAST,      BCAST,      GATHERV,   SCATTERV,
                                        ALLGATHERV, ALLGATHERV, ALLTOALLV, ALLTOALLW};
        plot.pairs = any_pairs(&seed);
        if (random_below(&seed, 2))
            plot.kind = changing[random_below(&seed, LENGTH(changing))];
    }
    plot.in_place = random_below(&seed, 3) == 0;
    plot.large = random_below(&seed, 3) == 0;
    plot.user_op = plot.form == BLOCKING && plot.kind >= REDUCE && random_below(&seed, 3);
    plot.reduced_as =
        &spellings[plot.user_op ? FIRST_OF_PAIRS + random_below(&seed, SPELLINGS - FIRST_OF_PAIRS)
                                : 0];
    plot.maxloc = plot.kind >= REDUCE && !plot.user_op && random_below(&seed, 3) == 0;
    if (plot.maxloc)
        plot.reduced_as = &spellings[FIRST_OF_PAIRS];
    return plot;
}

random_call random_call_start(MPI_Comm comm, uint64_t seed, bool blocking_only)
{
    script plot = write_script(comm, seed, blocking_only);
    uint64_t own = hash_word(seed, (uint64_t)rank + 1);
    size_t reach = (size_t)plot.members * (4 * (size_t)plot.pairs + 8);
    random_call call = {buffer_make(reach), buffer_make(reach), .request = MPI_REQUEST_NULL,
                        .persistent = plot.form == PERSISTENT};
    arguments sides[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = (arguments){.type = MPI_DATATYPE_NULL, .count = -5};
        for (int j = 0; j < MOST_RANKS; j++)
            sides[i].types[j] = MPI_DATATYPE_NULL;
    }
    if (plot.kind >= REDUCE)
        lay_out_reduction(&plot, &call, &sides[0], &sides[1]);
    else
        lay_out_movement(&plot, &own, &call, &sides[0], &sides[1]);

    MPI_Op op = plot.maxloc ? MPI_MAXLOC : MPI_SUM;
    composed_as = plot.reduced_as;
    if (plot.user_op)
        MPI_Op_create(compose_all, 0, &op);
    gpu_lock();
    CHECK(invoke(&plot, &sides[0], &sides[1], op, comm, &call.request) == MPI_SUCCESS);
    gpu_unlock();
    if (plot.user_op)
        MPI_Op_free(&op);
    for (int i = 0; i < 2; i++) {
        spelling_type_free(&sides[i].type);
        for (int j = 0; j < MOST_RANKS; j++)
            spelling_type_free(&sides[i].types[j]);
    }
    if (call.persistent)
        MPI_Start(&call.request);
    return call;
}

void random_call_verify(random_call *call)
{
    for (size_t i = call->undefined_from; i < call->undefined_to; i++) {
        size_t index = buffer_index(&call->receive, call->result_spelling, 0, (int)i);
        call->receive.expected[index] = call->receive.memory[index];
    }
    buffer_verify(&call->send);
    buffer_verify(&call->receive);
    CHECK((call->request != MPI_REQUEST_NULL) == call->persistent);
    if (call->persistent)
        MPI_Request_free(&call->request);
}
