#include "runtime/model.h"

#include "harness/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNTOUCHED = 0xa5 };

/* x -> scale * x + shift. Composing these is associative and not commutative. */
typedef struct affine {
    uint32_t scale, shift, calls;
} affine;

static coll_op compose_op, add_op;

static void compose(const void *left, void *right, size_t count, void *context)
{
    (void)context;
    const affine *a = left;
    for (affine *b = right; count--; a++, b++)
        *b = (affine){a->scale * b->scale, b->scale * a->shift + b->shift, a->calls + b->calls};
}

static void add(const void *left, void *right, size_t count, void *context)
{
    (void)context;
    for (size_t i = 0; i < count; i++)
        ((uint64_t *)right)[i] += ((const uint64_t *)left)[i];
}

void model_set_up(void)
{
    if (coll_op_create(compose, NULL, 0, &compose_op) || coll_op_create(add, NULL, 1, &add_op))
        abort();
}

typedef union element {
    uint8_t byte;
    int16_t small;
    uint64_t large;
    double real;
    affine map;
} element;

/* Element `index` of what one rank has for another. */
static element datum(const model *call, int sender, int receiver, size_t index)
{
    uint64_t bits = hash_word(call->seed + call->round,
                              index << 16 | (uint64_t)sender << 8 | (uint64_t)receiver);
    element made = {.map = {(uint32_t)bits | 1, (uint32_t)(bits >> 32), 1}};
    if (call->type == COLL_DOUBLE)
        made.real = (double)(bits % 4096);
    return made;
}

static element combine(const model *call, element a, element b)
{
    if (call->op == compose_op)
        compose(&a, &b, 1, NULL);
    else if (call->type == COLL_DOUBLE)
        b.real += a.real;
    else if (call->type == COLL_UINT64)
        b.large += a.large;
    else if (call->type == COLL_INT16)
        b.small = (int16_t)more(a.small, b.small);
    else
        b.byte ^= a.byte;
    return b;
}

static size_t count_between(const model *call, int sender, int receiver)
{
    collective kind = call->collective;
    if (!collective_is_irregular(kind))
        return call->count;
    int owner = collective_splits_input(kind) ? receiver : sender;
    int a = collective_is_alltoall(kind) ? sender : owner,
        b = collective_is_alltoall(kind) ? receiver : owner;
    uint64_t seed =
        call->seed + (uint64_t)(call->in_place ? fewer(a, b) * 64 + more(a, b) : a * 64 + b);
    int kind_of_block = random_below(&seed, 4);
    return kind_of_block == 0
               ? 0
               : (size_t)random_below(
                     &seed, (kind_of_block == 1 ? smaller(call->count, 8) : call->count) + 1);
}

/* Blocks with free offsets lie backwards, with a gap after each. */
static void lay_out(const model *call, size_t *counts, size_t *offsets, bool sends)
{
    bool loose = collective_is_irregular(call->collective) && call->collective != REDUCE_SCATTER;
    size_t offset = 0;
    for (int i = 0; i < call->size; i++) {
        int other = loose ? call->size - 1 - i : i;
        counts[other] =
            sends ? count_between(call, call->rank, other) : count_between(call, other, call->rank);
        offsets[other] = offset;
        offset += counts[other] + loose;
    }
}

model model_draw(coll_team *team, collective kind, size_t most_bytes, uint64_t *seed)
{
    const struct {
        coll_type type;
        coll_op op;
    } kinds[] = {{COLL_DOUBLE, COLL_SUM}, {COLL_UINT64, COLL_SUM},
                 {COLL_INT16, COLL_MAX},  {COLL_BYTE, COLL_BXOR},
                 {COLL_UINT64, add_op},   {coll_type_record(sizeof(affine)), compose_op}};
    int picked = random_below(seed, LENGTH(kinds));
    model call = {.team = team,
                  .rank = coll_team_rank(team),
                  .size = coll_team_size(team),
                  .collective = kind,
                  .type = kinds[picked].type,
                  .op = kinds[picked].op};
    bool in_blocks = collective_splits_input(kind) || collective_splits_output(kind);
    size_t blocks_held = in_blocks ? (size_t)call.size : 1;
    call.element = type_bytes(call.type);
    call.root = random_below(seed, 720720) % call.size;
    call.in_place = random_below(seed, 3) == 0 && kind != BCAST;
    size_t most_count = most_bytes / blocks_held / call.element >> random_below(seed, 16);
    call.count = (size_t)random_below(seed, 1U << 30) % (most_count + 3);
    call.seed = random_next(seed);
    lay_out(&call, call.input_counts, call.input_offsets, true);
    lay_out(&call, call.output_counts, call.output_offsets, false);
    call.room = (call.count + 1) * blocks_held * call.element + 8;
    unsigned char **buffers[] = {&call.input, &call.output, &call.expected_input,
                                 &call.expected_output};
    /* Ranks, and a rank's two sides, differ in whether a buffer is shared. */
    uint64_t sharing = hash_word(call.seed, (uint64_t)call.rank) >> 32;
    for (size_t i = 0; i < LENGTH(buffers); i++)
        if (!(*buffers[i] = i < 2 && sharing >> i & 1 ? coll_alloc(call.room) : malloc(call.room)))
            abort();
    return call;
}

static bool works_in_place(const model *call)
{
    return call->in_place && (!collective_has_root(call->collective) || call->rank == call->root);
}

/* Writes the reduction, over senders `first` to `last`, of what they have for the receiver. */
static void put(const model *call, unsigned char *buffer, size_t offset, int first, int last,
                int receiver)
{
    size_t count = count_between(call, first, receiver);
    receiver = collective_splits_input(call->collective) ? receiver : 0;
    for (size_t i = 0; i < count; i++) {
        element sum = datum(call, first, receiver, i);
        for (int sender = first + 1; sender <= last; sender++)
            sum = combine(call, sum, datum(call, sender, receiver, i));
        memcpy(buffer + (offset + i) * call->element, &sum, call->element);
    }
}

static void write_inputs(const model *call)
{
    collective kind = call->collective;
    int me = call->rank;
    bool in_output = kind == BCAST || (works_in_place(call) && !collective_scatters(kind));
    unsigned char *buffer = in_output ? call->output : call->input;
    if (kind == BARRIER || ((kind == BCAST || collective_scatters(kind)) && me != call->root))
        return;
    for (int receiver = 0; collective_splits_input(kind) && receiver < call->size; receiver++)
        put(call, buffer, call->input_offsets[receiver], me, me, receiver);
    if (!collective_splits_input(kind))
        put(call, buffer,
            in_output && collective_splits_output(kind) ? call->output_offsets[me] : 0, me, me, 0);
}

static void write_answer(const model *call)
{
    collective kind = call->collective;
    int me = call->rank, last = kind == SCAN ? me : kind == EXSCAN ? me - 1 : call->size - 1;
    if (kind == BARRIER || last < 0 ||
        ((kind == REDUCE || collective_gathers(kind)) && me != call->root) ||
        (collective_scatters(kind) && works_in_place(call)))
        return;
    if (collective_reduces(kind))
        put(call, call->expected_output, 0, 0, last, me);
    else if (!collective_splits_output(kind))
        put(call, call->expected_output, 0, call->root, call->root, me);
    for (int sender = 0; collective_splits_output(kind) && sender < call->size; sender++)
        put(call, call->expected_output, call->output_offsets[sender], sender, sender, me);
}

void model_fill(model *call)
{
    call->round++;
    memset(call->input, UNTOUCHED, call->room);
    memset(call->output, UNTOUCHED, call->room);
    write_inputs(call);
    memcpy(call->expected_input, call->input, call->room);
    memcpy(call->expected_output, call->output, call->room);
    write_answer(call);
}

#define SUBMIT(name, ...)                                                                          \
    (how == BLOCKING      ? coll_##name(__VA_ARGS__)                                               \
     : how == NONBLOCKING ? coll_i##name(__VA_ARGS__, request)                                     \
                          : coll_##name##_init(__VA_ARGS__, request))

static coll_status submit_alltoallw(const model *call, const void *in, form how,
                                    coll_request **request)
{
    size_t input_offsets[MOST_RANKS], output_offsets[MOST_RANKS], output_counts[MOST_RANKS];
    coll_type input_types[MOST_RANKS], output_types[MOST_RANKS];
    for (int i = 0; i < call->size; i++) {
        input_offsets[i] = call->input_offsets[i] * call->element;
        output_offsets[i] = call->output_offsets[i] * call->element;
        input_types[i] = call->type;
        output_types[i] = i % 2 ? COLL_BYTE : call->type;
        output_counts[i] = call->output_counts[i] * (i % 2 ? call->element : 1);
    }
    return SUBMIT(alltoallw, call->team, in, call->input_counts, input_offsets, input_types,
                  call->output, output_counts, output_offsets, output_types);
}

coll_status model_submit(model *call, form how, coll_request **request)
{
    coll_team *team = call->team;
    bool scatters = collective_scatters(call->collective);
    const void *in = works_in_place(call) && !scatters ? COLL_IN_PLACE : call->input;
    void *out = works_in_place(call) && scatters ? COLL_IN_PLACE : call->output;
    size_t count = count_between(call, call->rank, call->rank);
    coll_type type = call->type;
    coll_op op = call->op;
    int root = call->root;
    switch (call->collective) {
    case BARRIER:
        return SUBMIT(barrier, team);
    case BCAST:
        return SUBMIT(bcast, team, out, count, type, root);
    case REDUCE:
        return SUBMIT(reduce, team, in, out, count, type, op, root);
    case ALLREDUCE:
        return SUBMIT(allreduce, team, in, out, count, type, op);
    case REDUCE_SCATTER:
        return SUBMIT(reduce_scatter, team, in, out, call->input_counts, type, op);
    case REDUCE_SCATTER_BLOCK:
        return SUBMIT(reduce_scatter_block, team, in, out, count, type, op);
    case SCAN:
        return SUBMIT(scan, team, in, out, count, type, op);
    case EXSCAN:
        return SUBMIT(exscan, team, in, out, count, type, op);
    case GATHER:
        return SUBMIT(gather, team, in, out, count, type, root);
    case GATHERV:
        return SUBMIT(gatherv, team, in, count, out, call->output_counts, call->output_offsets,
                      type, root);
    case SCATTER:
        return SUBMIT(scatter, team, in, out, count, type, root);
    case SCATTERV:
        return SUBMIT(scatterv, team, in, call->input_counts, call->input_offsets, out, count, type,
                      root);
    case ALLGATHER:
        return SUBMIT(allgather, team, in, out, count, type);
    case ALLGATHERV:
        return SUBMIT(allgatherv, team, in, out, call->output_counts, call->output_offsets, type);
    case ALLTOALL:
        return SUBMIT(alltoall, team, in, out, count, type);
    case ALLTOALLV:
        return SUBMIT(alltoallv, team, in, call->input_counts, call->input_offsets, out,
                      call->output_counts, call->output_offsets, type);
    default:
        return submit_alltoallw(call, in, how, request);
    }
}

void model_check(const model *call)
{
    bool input_right = memcmp(call->input, call->expected_input, call->room) == 0;
    if (input_right && memcmp(call->output, call->expected_output, call->room) == 0)
        return;
    fprintf(stderr, "wrong %s on rank %d of %d: %s of %zu x %s, op %d, root %d%s\n",
            input_right ? "output" : "input", call->rank, call->size,
            collective_names[call->collective], call->count, type_name(call->type), call->op,
            call->root, call->in_place ? ", in place" : "");
    exit(1);
}

void model_free(model *call)
{
    coll_free(call->input);
    coll_free(call->output);
    free(call->expected_input);
    free(call->expected_output);
}
