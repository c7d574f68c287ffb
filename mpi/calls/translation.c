#include "mpi/calls/translation.h"

#include "mpi/datatypes/describe.h"
#include "mpi/datatypes/packing.h"

#include <stdlib.h>

/* What the collective does with a buffer. */
typedef struct use {
    bool read, written;
    bool copied; /* even if it is dense */
} use;

/* A side as the runtime gets it. */
typedef struct placed {
    void *data;
    size_t own_bytes; /* of this rank's block */
} placed;

#define refuse(class, format, ...)                                                                 \
    fail(class, "%s: " format, collective_names[work->call->collective], __VA_ARGS__)

static MPI_Count count_at(const mpi_call *call, const side *of, int rank)
{
    return call->array_format == ARRAYS_OF_LARGE_COUNTS ? ((const MPI_Count *)of->counts)[rank]
                                                        : ((const int *)of->counts)[rank];
}

static ptrdiff_t offset_at(const mpi_call *call, const side *of, int rank)
{
    return call->array_format == ARRAYS_OF_LARGE_COUNTS ? ((const MPI_Aint *)of->offsets)[rank]
                                                        : ((const int *)of->offsets)[rank];
}

static MPI_Datatype type_at(const mpi_call *call, const side *of, int rank)
{
    if (call->array_format == ARRAYS_OF_FORTRAN)
        return FROM_FORTRAN(Type, ((const MPI_Fint *)of->types)[rank]);
    return ((const MPI_Datatype *)of->types)[rank];
}

static int measure(const translation *work, MPI_Count count, size_t unit, size_t *bytes)
{
    ptrdiff_t product;
    if (count < 0 || __builtin_mul_overflow(count, unit, &product))
        return refuse(MPI_ERR_COUNT, "a count of %lld is out of range", (long long)count);
    *bytes = (size_t)product;
    return MPI_SUCCESS;
}

static int check_buffer(const translation *work, const void *buffer, bool dense, size_t bytes)
{
    if (bytes && (buffer == MPI_IN_PLACE || (!buffer && dense)))
        return refuse(MPI_ERR_BUFFER, "%s is no buffer here", buffer ? "MPI_IN_PLACE" : "NULL");
    return MPI_SUCCESS;
}

static void add_piece(staging *staged, const void *address, size_t count, const datatype *type,
                      char *packed, use how)
{
    staged->pieces[staged->count++] =
        (piece){(char *)address, packed, count, *type, how.read, how.written, false};
}

/* A side that is `blocks` times its count of elements, end to end. */
static int place_whole(translation *work, const side *of, int blocks, use how, placed *result)
{
    *result = (placed){(void *)of->buffer, 0};
    if (of->count == 0)
        return MPI_SUCCESS;
    datatype type;
    size_t count = 0, bytes = 0;
    int error;
    if ((error = datatype_describe(of->type, &type)) ||
        (error = measure(work, of->count, (size_t)blocks, &count)) ||
        (error = measure(work, (MPI_Count)count, type.bytes, &bytes)) ||
        (error =
             check_buffer(work, of->buffer, (type.dense && !type.start) || type.element, bytes)))
        return error;
    result->own_bytes = (size_t)of->count * type.bytes;
    if (!bytes || (datatype_is_dense_for(&type, count) && !how.copied)) {
        result->data = address_at(of->buffer, type.start);
        return MPI_SUCCESS;
    }
    if (!(result->data = staging_reserve(&work->staged, bytes, 1)))
        return no_memory();
    add_piece(&work->staged, of->buffer, count, &type, result->data, how);
    return MPI_SUCCESS;
}

/* Moves blocks that have their places in the user's buffer to a packed one. */
static int stage_blocks(translation *work, const side *of, datatype type, use how, size_t bytes,
                        extent *blocks, placed *result)
{
    char *packed = result->data = staging_reserve(&work->staged, bytes, (size_t)work->on->size);
    if (!packed)
        return no_memory();
    size_t filled = 0;
    for (int rank = 0; rank < work->on->size; rank++) {
        if (blocks[rank].bytes) {
            if (of->types)
                datatype_describe(type_at(work->call, of, rank), &type);
            add_piece(&work->staged, address_at(of->buffer, blocks[rank].offset - type.start),
                      (size_t)count_at(work->call, of, rank), &type, packed + filled, how);
        }
        blocks[rank].offset = (ptrdiff_t)filled;
        filled += blocks[rank].bytes;
    }
    return MPI_SUCCESS;
}

/* A side with a count and an offset for each rank. */
static int place_blocks(translation *work, const side *of, use how, extent *blocks, placed *result)
{
    const mpi_call *call = work->call;
    bool typed = call->collective == ALLTOALLW, dense = true;
    if (!of->counts || !of->offsets || (typed && !of->types))
        return refuse(MPI_ERR_ARG, "an array of %s is NULL", "counts, displacements or types");
    datatype type = {0};
    size_t total = 0;
    int error;
    for (int rank = 0; rank < work->on->size; rank++) {
        MPI_Count count = count_at(call, of, rank);
        blocks[rank] = (extent){0};
        if (count == 0)
            continue;
        if ((typed || !type.handle) &&
            (error = datatype_describe(typed ? type_at(call, of, rank) : of->type, &type)))
            return error;
        if ((error = measure(work, count, type.bytes, &blocks[rank].bytes)))
            return error;
        blocks[rank].offset = offset_at(call, of, rank) * (typed ? 1 : type.extent) + type.start;
        total += blocks[rank].bytes;
        dense &= datatype_is_dense_for(&type, (size_t)count);
    }
    /* From MPI_BOTTOM, the addresses are in the type or in alltoallw's displacements. */
    if ((error = check_buffer(work, of->buffer, type.dense && !type.start && !typed, total)))
        return error;
    *result = (placed){(void *)of->buffer, blocks[work->on->rank].bytes};
    if (!total || (dense && of->buffer && !how.copied))
        return MPI_SUCCESS;
    return stage_blocks(work, of, type, how, total, blocks, result);
}

static int place(translation *work, bool output, use how, placed *result)
{
    collective kind = work->call->collective;
    const side *of = output ? &work->call->receive : &work->call->send;
    bool split = output ? collective_splits_output(kind) : collective_splits_input(kind);
    if (!split || !collective_is_irregular(kind))
        return place_whole(work, of, split ? work->on->size : 1, how, result);
    extent *blocks = &work->on->blocks[output ? work->on->size : 0];
    *(output ? &work->wanted.output_blocks : &work->wanted.input_blocks) = blocks;
    return place_blocks(work, of, how, blocks, result);
}

/* MPI libraries tolerate one buffer for both sides, so the input is copied first. */
static use input_use(const translation *work)
{
    const mpi_call *call = work->call;
    return (use){.read = true,
                 .copied = work->has.receives && call->send.buffer == call->receive.buffer};
}

static int translate_movement(translation *work)
{
    const mpi_call *call = work->call;
    collective kind = call->collective;
    operation *wanted = &work->wanted;
    roles has = work->has;
    bool broadcasts = kind == BCAST && work->on->rank == call->root;
    placed input = {0}, output = {0};
    int error = MPI_SUCCESS;
    if (has.sends)
        error = place(work, false, input_use(work), &input);
    if (has.receives && !error)
        error = place(work, true, (use){.read = has.in_place || broadcasts, .written = !broadcasts},
                      &output);
    if (error)
        return error;
    if (has.sends && has.receives && input.own_bytes != output.own_bytes)
        return refuse(input.own_bytes > output.own_bytes ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
                      "rank %d sends itself %zu bytes and expects %zu", work->on->rank,
                      input.own_bytes, output.own_bytes);
    wanted->input = input.data;
    wanted->output = output.data;
    if (kind != ALLTOALLV && kind != ALLTOALLW)
        wanted->bytes = has.sends ? input.own_bytes : output.own_bytes;
    return MPI_SUCCESS;
}

/* Finds the elements of the whole vector, and of this rank's result. */
static int count_elements(translation *work, size_t unit, size_t *all, size_t *own)
{
    const mpi_call *call = work->call;
    communicator *on = work->on;
    if (call->collective != REDUCE_SCATTER) {
        *own = (size_t)call->send.count;
        return measure(work, call->send.count,
                       call->collective == REDUCE_SCATTER_BLOCK ? (size_t)on->size : 1, all);
    }
    if (!call->send.counts)
        return refuse(MPI_ERR_ARG, "the array of %s is NULL", "counts");
    *all = 0;
    for (int rank = 0; rank < on->size; rank++) {
        MPI_Count count = count_at(call, &call->send, rank);
        on->blocks[rank].offset = (ptrdiff_t)(*all * unit);
        int error = measure(work, count, unit, &on->blocks[rank].bytes);
        if (error)
            return error;
        *all += (size_t)count;
    }
    *own = (size_t)count_at(call, &call->send, on->rank);
    work->wanted.input_blocks = on->blocks;
    return MPI_SUCCESS;
}

static int choose_reduction(translation *work, const datatype *type, size_t count, user_op *user)
{
    const mpi_call *call = work->call;
    operation *wanted = &work->wanted;
    const predefined_op *op = predefined_op_of(call->op);
    const char *refusal = "a nonblocking or persistent call with a user's operation";
    if (op->handle) {
        wanted->type = type->element;
        wanted->reduction = predefined_type_of(type->handle)->reductions[op->op];
        refusal = "libcoll has no such operation for the type";
    } else if (call->form == BLOCKING) {
        wanted->reduction = &user->reduction;
        return user_op_open(user, call->op, type, count);
    }
    return wanted->reduction ? MPI_SUCCESS
                             : call_hand_to_host(call, wanted->bytes, refusal, work->on->leads);
}

static int translate_reduction(translation *work, user_op *user)
{
    const mpi_call *call = work->call;
    if (!call->op || call->op == MPI_OP_NULL)
        return refuse(MPI_ERR_OP, "the operation is %s", "null");
    datatype type;
    size_t all = 0, own = 0;
    int error;
    if ((error = datatype_describe(call->send.type, &type)) ||
        (error = count_elements(work, type.bytes, &all, &own)))
        return error;
    work->wanted.bytes = own * type.bytes;
    if ((error = choose_reduction(work, &type, all, user)))
        return error;

    roles has = work->has;
    bool has_result = has.receives && !(call->collective == EXSCAN && work->on->rank == 0);
    side send = {call->send.buffer, (MPI_Count)all, .type = type.handle};
    side receive = {call->receive.buffer, (MPI_Count)(has.in_place ? all : own),
                    .type = type.handle};
    placed input = {0}, output = {0};
    if (has.sends)
        error = place_whole(work, &send, 1, input_use(work), &input);
    if ((has_result || has.in_place) && !error)
        error = place_whole(work, &receive, 1, (use){.read = has.in_place, .written = has_result},
                            &output);
    /* In place, what follows a scattered result may be anything by now. */
    if (!error && has.in_place && work->staged.count && own < all) {
        if (!staging_reserve(&work->staged, 0, 1))
            return no_memory();
        work->staged.pieces[0].written = false;
        add_piece(&work->staged, receive.buffer, own, &type, output.data, (use){.written = true});
    }
    work->wanted.input = input.data;
    work->wanted.output = output.data;
    return error;
}

int translate(translation *work, user_op *user)
{
    const mpi_call *call = work->call;
    communicator *on = work->on;
    collective kind = call->collective;
    if (call->form != BLOCKING && !call->request)
        return refuse(MPI_ERR_ARG, "the request is %s", "NULL");
    if (collective_has_root(kind) && (call->root < 0 || call->root >= on->size))
        return refuse(MPI_ERR_ROOT, "root %d is not among the %d ranks", call->root, on->size);
    if (collective_is_irregular(kind) && !on->blocks &&
        !(on->blocks = calloc(2 * (size_t)on->size, sizeof *on->blocks)))
        return no_memory();
    return collective_reduces(kind) ? translate_reduction(work, user) : translate_movement(work);
}
