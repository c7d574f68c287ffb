#include "mpi/calls/translation.h"

#include "mpi/calls/block_arrays.h"
#include "mpi/datatypes/describe.h"
#include "mpi/datatypes/f90_types.h"
#include "mpi/datatypes/logical.h"
#include "mpi/datatypes/packing.h"

#include <stdlib.h>

/* The send or the receive side of a call, in the runtime's terms. */
typedef struct placed {
    void *data;
    size_t own_bytes; /* the length of this rank's block */
    buffer_type type;
} placed;

#define refuse(class, format, ...)                                                                 \
    fail(class, "%s: " format, collective_names[work->call->collective], __VA_ARGS__)

static int bytes_of_count(const translation *work, MPI_Count count, size_t unit, size_t *bytes)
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

static bool is_packed_by_host(const translation *work, const void *buffer, MPI_Datatype type,
                              MPI_Count count)
{
    const mpi_call *call = work->call;
    return call->form == BLOCKING && !collective_reduces(call->collective) &&
           !all_calls.may_have_device_buffers && buffer != MPI_IN_PLACE &&
           host_packing_suits(type, count);
}

static int pack_by_host(translation *work, const side *of, const void *elements, MPI_Count count,
                        MPI_Datatype type, char **copy, size_t *bytes)
{
    const mpi_call *call = work->call;
    bool is_result =
        of == &call->receive && !(call->collective == BCAST && call->root == work->on->rank);
    return host_pack(elements, count, type, is_result, &work->packed, copy, bytes);
}

/* Places a side that consists of `blocks` blocks of the same count, end to end. */
static int place_whole(translation *work, const side *of, int blocks, placed *result)
{
    *result = (placed){(void *)of->buffer};
    if (of->count == 0)
        return MPI_SUCCESS;
    datatype type;
    size_t count = 0, bytes = 0;
    int error = bytes_of_count(work, of->count, (size_t)blocks, &count);
    if (!error && is_packed_by_host(work, of->buffer, of->type, (MPI_Count)count)) {
        error = pack_by_host(work, of, of->buffer, (MPI_Count)count, of->type,
                             (char **)&result->data, &bytes);
        result->own_bytes = bytes / (size_t)blocks;
        return error;
    }
    if (error || (error = datatype_describe(of->type, &type)) ||
        (error = bytes_of_count(work, (MPI_Count)count, type.bytes, &bytes)) ||
        (error =
             check_buffer(work, of->buffer, (type.dense && !type.start) || type.element, bytes)))
        return error;
    result->own_bytes = (size_t)of->count * type.bytes;
    if (!bytes || datatype_is_dense_for(&type, count))
        result->data = address_at(of->buffer, type.start);
    else
        result->type.of_all = type.map;
    return MPI_SUCCESS;
}

static int refuse_block(const translation *work, MPI_Count count)
{
    return count < 0 ? refuse(MPI_ERR_COUNT, "a count of %lld is out of range", (long long)count)
                     : refuse(MPI_ERR_COUNT, "a block of %lld elements is 512 GiB or more",
                              (long long)count);
}

/* Places a side that has a count and a displacement for each rank, and one type. */
static int place_blocks(translation *work, const side *of, extent *blocks, placed *result)
{
    const mpi_call *call = work->call;
    datatype type;
    type.handle = 0;
    size_t any_bytes = 0;
    for (int rank = 0, ranks = work->on->size, error; rank < ranks; rank++) {
        MPI_Count count = count_at(call, of, rank);
        blocks[rank] = (extent){0};
        if (count == 0)
            continue;
        /* Where all counts are 0, the type may be anything. */
        if (!type.handle && (error = datatype_describe(of->type, &type)))
            return error;
        if (!measure_block(count, type.bytes, &blocks[rank].bytes))
            return refuse_block(work, count);
        blocks[rank].offset = offset_at(call, of, rank) * type.extent + (type.map ? 0 : type.start);
        any_bytes |= blocks[rank].bytes;
    }
    *result =
        (placed){(void *)of->buffer, blocks[work->on->rank].bytes, {any_bytes ? type.map : NULL}};
    return any_bytes ? check_buffer(work, of->buffer, type.dense && !type.start, any_bytes)
                     : MPI_SUCCESS;
}

/* Places a side of MPI_Alltoallw, which has a type for each rank. Its displacements count bytes,
 * perhaps from MPI_BOTTOM. */
static int place_typed_blocks(translation *work, const side *of, extent *blocks,
                              const type_map **maps, placed *result)
{
    const mpi_call *call = work->call;
    bool has_holes = false;
    size_t any_bytes = 0;
    for (int rank = 0; rank < work->on->size; rank++) {
        MPI_Count count = count_at(call, of, rank);
        blocks[rank] = (extent){0};
        maps[rank] = NULL;
        if (count == 0)
            continue;
        if (is_packed_by_host(work, of->buffer, type_at(call, of, rank), count)) {
            char *copy = NULL;
            int error = pack_by_host(work, of, address_at(of->buffer, offset_at(call, of, rank)),
                                     count, type_at(call, of, rank), &copy, &blocks[rank].bytes);
            if (error)
                return error;
            blocks[rank].offset = (ptrdiff_t)((uintptr_t)copy - (uintptr_t)of->buffer);
            continue;
        }
        datatype type;
        int error = datatype_describe(type_at(call, of, rank), &type);
        if (error)
            return error;
        if (!measure_block(count, type.bytes, &blocks[rank].bytes))
            return refuse_block(work, count);
        if (!datatype_is_dense_for(&type, (size_t)count))
            maps[rank] = type.map;
        blocks[rank].offset = offset_at(call, of, rank) + (maps[rank] ? 0 : type.start);
        has_holes |= maps[rank] != NULL;
        any_bytes |= blocks[rank].bytes;
    }
    *result = (placed){
        (void *)of->buffer, blocks[work->on->rank].bytes, {.by_block = has_holes ? maps : NULL}};
    return check_buffer(work, of->buffer, false, any_bytes);
}

static int place_side(translation *work, bool output, placed *result)
{
    collective kind = work->call->collective;
    const side *of = output ? &work->call->receive : &work->call->send;
    bool split = output ? collective_splits_output(kind) : collective_splits_input(kind);
    size_t ranks = (size_t)work->on->size;
    if (!split || !collective_is_irregular(kind))
        return place_whole(work, of, split ? work->on->size : 1, result);
    if (!of->counts || !of->offsets || (kind == ALLTOALLW && !of->types))
        return refuse(MPI_ERR_ARG, "an array of %s is NULL", "counts, displacements or types");
    extent *blocks = work->on->blocks + output * ranks;
    *(output ? &work->wanted.output_blocks : &work->wanted.input_blocks) = blocks;
    const type_map **maps = (const type_map **)(work->on->blocks + 2 * ranks);
    return kind == ALLTOALLW ? place_typed_blocks(work, of, blocks, maps + output * ranks, result)
                             : place_blocks(work, of, blocks, result);
}

/* MPI libraries tolerate the same memory for both sides. One address with different types, as in an
 * exchange of a grid's faces, is taken to mean different parts of it. */
static bool sides_overlap(const translation *work, const placed *input, const placed *output)
{
    const mpi_call *call = work->call;
    const operation *wanted = &work->wanted;
    if (!work->has.sends || !work->has.receives || call->send.buffer != call->receive.buffer)
        return false;
    if (call->collective != ALLTOALLW)
        return call->send.type == call->receive.type ||
               (!input->type.of_all && !output->type.of_all && input->data == output->data);
    for (int rank = 0; rank < work->on->size; rank++)
        if (wanted->input_blocks[rank].bytes && wanted->output_blocks[rank].bytes &&
            wanted->input_blocks[rank].offset == wanted->output_blocks[rank].offset &&
            type_of_block(&input->type, rank) == type_of_block(&output->type, rank))
            return true;
    return false;
}

static ALWAYS_INLINE void set_buffers(translation *work, const placed *input, const placed *output)
{
    work->wanted.input = input->data;
    work->wanted.output = output->data;
    bool overlap = sides_overlap(work, input, output);
    if (overlap || input->type.of_all || input->type.by_block || output->type.of_all ||
        output->type.by_block) {
        work->types = (buffer_types){input->type, output->type, overlap};
        work->wanted.types = &work->types;
    }
}

/* Gives the output a type that fills only the first `bytes` of each block of `room` bytes. */
static int space_blocks(translation *work, size_t bytes, size_t room, placed *output)
{
    type_loop block = type_loop_of_run(0, bytes);
    output->type.of_all = work->own_map = type_map_make(&block, (ptrdiff_t)room);
    return work->own_map ? MPI_SUCCESS : no_memory();
}

/* Handles a rank whose receive count differs from what it sends itself. MPI libraries tolerate a
 * receive count ("room") that is too large. Where all blocks have one length, a rank that sends
 * knows the true length. In an allgatherv, every rank also gets the unused rest of the sender's
 * room. */
static int accept_room(translation *work, placed *input, placed *output)
{
    collective kind = work->call->collective;
    size_t sent = input->own_bytes, room = output->own_bytes;
    bool is_spaced = collective_splits_output(kind) && !collective_is_irregular(kind);
    if (sent > room || (is_spaced && output->type.of_all) ||
        (kind == ALLGATHERV &&
         (work->call->form == PERSISTENT || all_calls.may_have_device_buffers)))
        return refuse(sent > room ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
                      "rank %d sends itself %zu bytes and expects %zu", work->on->rank, sent, room);
    if (kind == ALLGATHERV) {
        char *own = address_at(output->data, work->wanted.output_blocks[work->on->rank].offset);
        if (sent)
            type_map_copy(output->type.of_all, own, 0, input->type.of_all, input->data, 0, sent);
        *input = (placed){NULL, room};
        work->has.sends = false;
        work->wanted.in_place = true;
    }
    return is_spaced && sent ? space_blocks(work, sent, room, output) : MPI_SUCCESS;
}

static int translate_movement(translation *work)
{
    collective kind = work->call->collective;
    roles has = work->has;
    placed input = {0}, output = {0};
    int error = MPI_SUCCESS;
    if (has.sends)
        error = place_side(work, false, &input);
    if (has.receives && !error)
        error = place_side(work, true, &output);
    if (error)
        return error;
    if (has.sends && has.receives && input.own_bytes != output.own_bytes &&
        (error = accept_room(work, &input, &output)))
        return error;
    if (kind != ALLTOALLV && kind != ALLTOALLW)
        work->wanted.bytes = work->has.sends ? input.own_bytes : output.own_bytes;
    set_buffers(work, &input, &output);
    return MPI_SUCCESS;
}

/* Counts the elements of the whole vector (*all) and of this rank's result (*own). */
static int count_elements(translation *work, size_t unit, size_t *all, size_t *own)
{
    const mpi_call *call = work->call;
    communicator *on = work->on;
    if (call->collective != REDUCE_SCATTER) {
        *own = (size_t)call->send.count;
        return bytes_of_count(work, call->send.count,
                              call->collective == REDUCE_SCATTER_BLOCK ? (size_t)on->size : 1, all);
    }
    if (!call->send.counts)
        return refuse(MPI_ERR_ARG, "the array of %s is NULL", "counts");
    *all = 0;
    for (int rank = 0; rank < on->size; rank++) {
        MPI_Count count = count_at(call, &call->send, rank);
        on->blocks[rank].offset = (ptrdiff_t)(*all * unit);
        int error = bytes_of_count(work, count, unit, &on->blocks[rank].bytes);
        if (error)
            return error;
        *all += (size_t)count;
    }
    *own = (size_t)count_at(call, &call->send, on->rank);
    work->wanted.input_blocks = on->blocks;
    return MPI_SUCCESS;
}

/* The greatest common divisor of the element counts of all ranks' results. */
static size_t common_block(const translation *work)
{
    const mpi_call *call = work->call;
    if (call->collective != REDUCE_SCATTER)
        return (size_t)call->send.count;
    size_t common = 0;
    for (int rank = 0; rank < work->on->size; rank++)
        common = greatest_common_divisor((size_t)count_at(call, &call->send, rank), common);
    return common;
}

static int choose_reduction(translation *work, const datatype *type, size_t count, user_op *user)
{
    const mpi_call *call = work->call;
    operation *wanted = &work->wanted;
    const predefined_op *op = predefined_op_of(call->op);
    const char *refusal = "a nonblocking or persistent call with a user's operation";
    if (op->handle) {
        wanted->type = type->element;
        const predefined_type *known = predefined_type_of(type->handle);
        wanted->reduction = known->reductions[op->op];
        if (!known->type.handle)
            wanted->reduction =
                reduction_predefined(wanted->type = element_of_f90_type(type), op->op);
        if (!wanted->reduction && known->is_logical)
            wanted->reduction = logical_reduction(type, op->op);
        refusal = "libcoll has no such operation for the type";
    } else if (call->form == BLOCKING) {
        int error = user_op_open(user, call->op, type, count, common_block(work));
        if (error != FOR_HOST) {
            wanted->reduction = &user->reduction;
            return error;
        }
        refusal = "a user's operation on over 1 MiB that may need the whole vector";
    }
    return wanted->reduction ? MPI_SUCCESS : call_hand_to_host(refusal);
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

    /* Passing one buffer as both sides of a whole vector amounts to MPI_IN_PLACE, and needs no
     * copy. */
    if (work->has.sends && work->has.receives && call->send.buffer == call->receive.buffer &&
        !collective_has_blocks(call->collective)) {
        work->has.sends = false;
        work->has.in_place = work->wanted.in_place = true;
    }
    roles has = work->has;
    bool has_result = has.receives && !(call->collective == EXSCAN && work->on->rank == 0);
    side send = {call->send.buffer, (MPI_Count)all, .type = type.handle};
    side receive = {call->receive.buffer, (MPI_Count)(has.in_place ? all : own),
                    .type = type.handle};
    placed input = {0}, output = {0};
    if (has.sends)
        error = place_whole(work, &send, 1, &input);
    if ((has_result || has.in_place) && !error)
        error = place_whole(work, &receive, 1, &output);
    if (!error)
        set_buffers(work, &input, &output);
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
        !(on->blocks = calloc(2 * (size_t)on->size, sizeof(extent) + sizeof(type_map *))))
        return no_memory();
    return collective_reduces(kind) ? translate_reduction(work, user) : translate_movement(work);
}
