#include "mpi/calls/neighbor_translation.h"

#include "mpi/calls/block_arrays.h"
#include "mpi/datatypes/describe.h"
#include "mpi/host/edge_order.h"
#include "runtime/state/team_state.h"

#include <stdlib.h>

#define refuse(class, format, ...)                                                                 \
    fail(class, "%s: " format, collective_names[call->collective], __VA_ARGS__)

/* The edges of one direction, and where to store their blocks and types. A block without a peer
 * stays empty, whatever its count and type. */
typedef struct edge_side {
    const side *given;
    edge_list edges;
    extent *blocks;
    const type_map **maps;
    buffer_type *type;
} edge_side;

static NEVER_INLINE int refuse_count(const mpi_call *call, MPI_Count count)
{
    return refuse(MPI_ERR_COUNT, "a count of %lld is out of range", (long long)count);
}

static ALWAYS_INLINE int check_buffer(const mpi_call *call, const void *buffer, bool needs_address)
{
    if (buffer == MPI_IN_PLACE || (!buffer && needs_address))
        return refuse(MPI_ERR_BUFFER, "%s is no buffer here", buffer ? "MPI_IN_PLACE" : "NULL");
    return MPI_SUCCESS;
}

/* Places blocks that all have the same count. If `follow` is set they lie end to end; otherwise
 * every edge uses the same block. */
static ALWAYS_INLINE int place_even(const mpi_call *call, edge_side own, bool follow)
{
    MPI_Count count = own.edges.first < own.edges.end ? own.given->count : 0;
    datatype type = {.dense = true};
    size_t bytes;
    int error = count ? datatype_describe(own.given->type, &type) : MPI_SUCCESS;
    if (error)
        return error;
    if (!measure_block(count, type.bytes, &bytes))
        return refuse_count(call, count);
    bool is_dense = !bytes || datatype_is_dense_for(&type, (size_t)count);
    ptrdiff_t start = is_dense ? type.start : 0, stride = follow ? count * type.extent : 0;
    for (const edge *one = own.edges.first; one < own.edges.end; one++)
        own.blocks[one->block] = (extent){start + one->block * stride, bytes};
    own.type->of_all = is_dense ? NULL : type.map;
    return check_buffer(call, own.given->buffer, bytes && type.dense && !type.start);
}

static int place_irregular(const mpi_call *call, edge_side own)
{
    datatype type = {0};
    for (const edge *one = own.edges.first; one < own.edges.end; one++) {
        MPI_Count count = count_at(call, own.given, one->block);
        extent *block = &own.blocks[one->block];
        *block = (extent){0};
        if (count == 0)
            continue;
        /* Where all counts are 0, the type may be anything. */
        int error = type.handle ? MPI_SUCCESS : datatype_describe(own.given->type, &type);
        if (error)
            return error;
        if (!measure_block(count, type.bytes, &block->bytes))
            return refuse_count(call, count);
        block->offset =
            offset_at(call, own.given, one->block) * type.extent + (type.map ? 0 : type.start);
    }
    own.type->of_all = type.bytes ? type.map : NULL;
    return check_buffer(call, own.given->buffer, type.bytes && type.dense && !type.start);
}

/* Places the blocks of MPI_Neighbor_alltoallw. Its displacements are MPI_Aint in every binding, and
 * count bytes, perhaps from MPI_BOTTOM. */
static int place_typed(const mpi_call *call, edge_side own)
{
    for (const edge *one = own.edges.first; one < own.edges.end; one++) {
        MPI_Count count = count_at(call, own.given, one->block);
        extent *block = &own.blocks[one->block];
        *block = (extent){0};
        own.maps[one->block] = NULL;
        if (count == 0)
            continue;
        datatype type;
        int error = datatype_describe(type_at(call, own.given, one->block), &type);
        if (error)
            return error;
        if (!measure_block(count, type.bytes, &block->bytes))
            return refuse_count(call, count);
        block->offset = ((const MPI_Aint *)own.given->offsets)[one->block];
        if (datatype_is_dense_for(&type, (size_t)count)) {
            block->offset += type.start;
        } else {
            own.maps[one->block] = type.map;
            own.type->by_block = own.maps;
        }
    }
    return check_buffer(call, own.given->buffer, false);
}

static ALWAYS_INLINE int place_side(const mpi_call *call, edge_side own, int direction)
{
    collective kind = call->collective;
    if (!collective_lists_edge_counts(kind, direction == INCOMING))
        return place_even(call, own, direction == INCOMING || kind == NEIGHBOR_ALLTOALL);
    bool is_typed = kind == NEIGHBOR_ALLTOALLW;
    if (own.edges.first < own.edges.end &&
        (!own.given->counts || !own.given->offsets || (is_typed && !own.given->types)))
        return refuse(MPI_ERR_ARG, "an array of %s is NULL", "counts, displacements or types");
    return is_typed ? place_typed(call, own) : place_irregular(call, own);
}

static NEVER_INLINE void reverse_repeated_edges(edge_side own)
{
    for (const edge *one = own.edges.first; one < own.edges.end; one++) {
        const edge *mirror = one - one->turn + (one->repeats - 1 - one->turn);
        if (mirror <= one)
            continue;
        extent block = own.blocks[one->block];
        const type_map *map = own.maps[one->block];
        own.blocks[one->block] = own.blocks[mirror->block];
        own.maps[one->block] = own.maps[mirror->block];
        own.blocks[mirror->block] = block;
        own.maps[mirror->block] = map;
    }
}

/* One buffer as both sides is taken to mean different parts of it, as the hosts take it. */
static int place_sides(translation *work, const graph *edges)
{
    const mpi_call *call = work->call;
    int out = edges->lists.degrees[OUTGOING], in = edges->lists.degrees[INCOMING], error;
    extent *sent = work->on->edge_blocks, *received = sent + out;
    const type_map **maps = (const type_map **)(received + in);
    buffer_types *types = &work->types;
    *types = (buffer_types){0};
    edge_side input = {&call->send, edges->edges[OUTGOING], sent, maps, &types->input},
              output = {&call->receive, edges->edges[INCOMING], received, maps + out,
                        &types->output};
    if ((error = place_side(call, input, OUTGOING)) || (error = place_side(call, output, INCOMING)))
        return error;
    if (host_reverses_edges[call->collective] && !edges->lists.is_cartesian)
        reverse_repeated_edges(output);
    const edge *uneven = graph_uneven_self_edge(edges, sent, received);
    if (uneven)
        return refuse(MPI_ERR_TRUNCATE, "rank %d does not send itself the %zu bytes of block %d",
                      work->on->rank, received[uneven->block].bytes, uneven->block);
    operation *wanted = &work->wanted;
    wanted->input = call->send.buffer;
    wanted->output = (void *)call->receive.buffer;
    wanted->input_blocks = sent;
    wanted->output_blocks = received;
    wanted->graph = edges;
    if (types->input.of_all || types->input.by_block || types->output.of_all ||
        types->output.by_block)
        wanted->types = types;
    return MPI_SUCCESS;
}

int translate_neighbors(translation *work)
{
    const mpi_call *call = work->call;
    communicator *on = work->on;
    const graph *edges = on->team->graph;
    if (call->form != BLOCKING && !call->request)
        return refuse(MPI_ERR_ARG, "the request is %s", "NULL");
    /* A broken team may have no graph, or may be a placeholder for a team that could not be
     * made. */
    if (on->team->failure)
        return error_from_runtime(team_failure(on->team));
    int topology = MPI_UNDEFINED;
    if (!edges && PMPI_Topo_test(call->comm, &topology) == MPI_SUCCESS && topology != MPI_UNDEFINED)
        return call_hand_to_host("the communicator's constructor went round libcoll");
    if (!edges)
        return refuse(MPI_ERR_TOPOLOGY, "the communicator has no %s", "topology");
    size_t count = (size_t)edges->lists.degrees[OUTGOING] + (size_t)edges->lists.degrees[INCOMING];
    if (!on->edge_blocks &&
        !(on->edge_blocks = calloc(count + 1, sizeof(extent) + sizeof(type_map *))))
        return no_memory();
    return place_sides(work, edges);
}
