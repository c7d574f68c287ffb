#include "mpi/calls/device_buffers.h"

#include "mpi/calls/block_arrays.h"
#include "mpi/datatypes/describe.h"
#include "mpi/gpu/runtimes.h"
#include "runtime/calls/calls.h"

/* Up to this length, copying in and out costs about as much as the MPI library's own GPU path. */
#define LONGEST_STAGED (64 * KIB)

enum { MOST_CALLS_BETWEEN_AGREEMENTS = 256 };

/* One buffer of the call, block by block. */
typedef struct call_side {
    const translation *work;
    const side *given;
    bool is_output;
    int blocks;
} call_side;

static bool has_arrays(const call_side *of)
{
    return of->given->counts && of->work->call->collective != REDUCE_SCATTER;
}

static call_side side_of(const translation *work, bool output)
{
    const mpi_call *call = work->call;
    call_side of = {work, output ? &call->receive : &call->send, output, 1};
    if (!(output ? work->has.receives : work->has.sends))
        of.blocks = 0;
    else if (has_arrays(&of))
        of.blocks = blocks_on_side(work->wanted.graph, output, work->on->size);
    return of;
}

/* The number of elements of a side that has no arrays, and so counts as a single block. */
static size_t elements_of(const call_side *of)
{
    const translation *work = of->work;
    const mpi_call *call = work->call;
    collective kind = call->collective;
    bool is_whole = !of->is_output || (work->has.in_place && collective_reduces(kind));
    if (kind == REDUCE_SCATTER) {
        size_t count = 0;
        for (int rank = 0; rank < work->on->size; rank++)
            if (is_whole || rank == work->on->rank)
                count += (size_t)count_at(call, &call->send, rank);
        return count;
    }
    bool is_split = collective_runs_on_graph(kind) ? of->is_output || kind == NEIGHBOR_ALLTOALL
                    : is_whole                     ? collective_splits_input(kind)
                                                   : collective_splits_output(kind);
    return (size_t)of->given->count *
           (is_split ? (size_t)blocks_on_side(work->wanted.graph, of->is_output, work->on->size)
                     : 1);
}

/* Describes a side's block in *found. Returns false if the block is empty or its type is
 * invalid. */
static bool find_block(const call_side *of, int index, user_block *found)
{
    const mpi_call *call = of->work->call;
    const side *given = of->given;
    MPI_Count count = has_arrays(of) ? count_at(call, given, index) : (MPI_Count)elements_of(of);
    if (count <= 0 || datatype_describe(given->types ? type_at(call, given, index)
                                        : collective_reduces(call->collective) ? call->send.type
                                                                               : given->type,
                                        &found->type) != MPI_SUCCESS)
        return false;
    found->count = (size_t)count;
    found->offset = !has_arrays(of) ? 0
                    : call->collective == NEIGHBOR_ALLTOALLW
                        ? ((const MPI_Aint *)given->offsets)[index]
                        : offset_at(call, given, index) * (given->types ? 1 : found->type.extent);
    return found->type.bytes;
}

/* The bytes of a side that lie in device memory. Blocks of one type and buffer lie in one
 * allocation, so only the first of them is looked up. */
static size_t bytes_on_device(const call_side *of)
{
    size_t bytes = 0;
    user_block block;
    for (int i = 0; i < of->blocks; i++) {
        if (!find_block(of, i, &block))
            continue;
        bytes += bytes && !of->given->types ? block.count * block.type.bytes
                                            : block_bytes_on_device(of->given->buffer, &block);
        if (!bytes && !of->given->types)
            break;
    }
    return bytes;
}

static int stage(const call_side *of, bool is_read, mirror **staged)
{
    mirror *made = *staged = mirror_begin(of->given->buffer, of->blocks);
    if (!made)
        return no_memory();
    for (int i = 0; i < of->blocks; i++)
        made->count += find_block(of, i, &made->blocks[made->count]);
    int error = mirror_open(made);
    return !error && is_read ? mirror_fill(made) : error;
}

static int stage_sides(translation *work, const call_side *input, const call_side *output,
                       mirrors *staged)
{
    collective kind = work->call->collective;
    operation *wanted = &work->wanted;
    bool sends_output = kind == BCAST && wanted->root == work->on->rank;
    staged->has_result = !sends_output && !(kind == EXSCAN && work->on->rank == 0);
    int error = input ? stage(input, true, &staged->input) : MPI_SUCCESS;
    /* The output is copied in first if the call may not write all of it: a block may be shorter
     * than its receive count, or belong to no edge. */
    bool may_leave_bytes =
        collective_hides_sizes(kind) || is_short_bcast(kind, wanted->bytes) || work->own_map;
    if (output && !error)
        error = stage(output, sends_output || wanted->in_place || may_leave_bytes, &staged->output);
    if (error) {
        team_break(work->on->team, error == MPI_ERR_NO_MEM ? COLL_ERROR_MEMORY : COLL_ERROR_BUFFER);
        return error;
    }
    if (input)
        wanted->input = address_at(wanted->input, staged->input->shift);
    if (output)
        wanted->output = address_at(wanted->output, staged->output->shift);
    return MPI_SUCCESS;
}

/* Whether the call may be too long to stage. All ranks give the same answer, so a call in which
 * each rank knows only its own blocks always counts as possibly long. */
static bool may_be_long(const communicator *on, const operation *wanted)
{
    collective kind = wanted->collective;
    size_t ranks = (size_t)on->size;
    if (collective_hides_sizes(kind))
        return true;
    if (!collective_is_irregular(kind))
        return wanted->bytes > LONGEST_STAGED / (collective_has_blocks(kind) ? ranks : 1);
    const extent *blocks = kind == ALLGATHERV ? wanted->output_blocks : wanted->input_blocks;
    size_t bytes = 0;
    for (size_t rank = 0; rank < ranks; rank++)
        bytes += blocks[rank].bytes;
    return bytes > LONGEST_STAGED;
}

/* Agreeing makes each rank wait for all, which the call may otherwise be spared. So the ranks agree
 * only now and then until one has loaded a runtime or, in calls that hide their sizes and so may
 * all be short, until one has had a device buffer. */
static bool is_time_to_agree(communicator *on, collective kind)
{
    if (on->gpu_facts & (collective_hides_sizes(kind) ? GPU_BUFFER_SEEN : GPU_RUNTIME_LOADED))
        return true;
    unsigned calls = on->calls_that_may_be_long++;
    return (calls & (calls - 1)) == 0 || calls % MOST_CALLS_BETWEEN_AGREEMENTS == 0;
}

bool device_buffers_are_ruled_out(const communicator *on, const operation *wanted, form how)
{
    return how != PERSISTENT && !may_be_long(on, wanted) && !gpu_runtime_is_loaded();
}

static int agree(communicator *on, uint8_t facts)
{
    coll_status status = operation_run_internal(
        on->team, &(operation){ALLREDUCE, .in_place = true, .output = &facts, .bytes = sizeof facts,
                               .reduction = reduction_predefined(COLL_UINT8, COLL_BOR)});
    if (status != COLL_OK)
        return error_from_runtime(status);
    on->gpu_facts = facts & (GPU_RUNTIME_LOADED | GPU_BUFFER_SEEN);
    return facts & GPU_BUFFER_FOR_HOST
               ? call_hand_to_host("a rank's buffer is GPU memory, and is long or persistent")
               : MPI_SUCCESS;
}

int device_buffers_prepare(translation *work, mirrors *staged)
{
    static atomic_bool has_seen_buffer;
    const mpi_call *call = work->call;
    communicator *on = work->on;
    if (call->collective == BARRIER || on->team->job->policy->disabled[call->collective])
        return MPI_SUCCESS;
    call_side input = side_of(work, false), output = side_of(work, true);
    bool is_loaded = gpu_runtime_is_loaded();
    size_t sent = is_loaded ? bytes_on_device(&input) : 0,
           received = is_loaded ? bytes_on_device(&output) : 0;
    if (sent || received)
        has_seen_buffer = true;

    int error = MPI_SUCCESS;
    if (call->form == NONBLOCKING) {
        /* A nonblocking call may not wait for other ranks, so it relies on their last agreement. */
        if (on->gpu_facts & GPU_RUNTIME_LOADED && may_be_long(on, &work->wanted))
            error = call_hand_to_host("a nonblocking call that may have a long GPU buffer "
                                      "(COLL_HOST_BUFFERS=1 says that none has)");
    } else if (call->form == PERSISTENT ||
               (may_be_long(on, &work->wanted) && is_time_to_agree(on, call->collective))) {
        bool stages = call->form == BLOCKING && collective_hides_sizes(call->collective);
        bool is_for_host = larger(sent, received) > (stages ? LONGEST_STAGED : 0);
        error =
            agree(on, (uint8_t)(is_loaded * GPU_RUNTIME_LOADED | has_seen_buffer * GPU_BUFFER_SEEN |
                                is_for_host * GPU_BUFFER_FOR_HOST));
    }
    return error ? error
                 : stage_sides(work, sent ? &input : NULL, received ? &output : NULL, staged);
}
