#include "runtime/arguments.h"

#include "algorithms/call/bounds.h"
#include "runtime/job/job.h"
#include "runtime/state/team_state.h"
#include "runtime/teams/submit.h"
#include "runtime/user_ops.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_RANKS = 32 };

typedef struct checked {
    operation operation;
    reduction user_op;
    size_t input_bytes, output_bytes; /* what the call touches on this rank */
} checked;

static coll_status to_bytes(size_t count, size_t each, size_t *bytes)
{
    if (__builtin_mul_overflow(count, each, bytes) || *bytes > PTRDIFF_MAX)
        return fail(COLL_ERROR_COUNT, "%zu times %zu bytes is more than memory can hold", count,
                    each);
    return COLL_OK;
}

static coll_status element_of(coll_type type, size_t *bytes)
{
    *bytes = type <= COLL_LONG_DOUBLE_PAIR ? type_bytes(type) : 0;
    return *bytes ? COLL_OK : fail(COLL_ERROR_TYPE, "%d is no type", type);
}

coll_status arguments_count_bytes(size_t count, coll_type type, size_t *bytes)
{
    size_t element;
    coll_status status = element_of(type, &element);
    return status == COLL_OK ? to_bytes(count, element, bytes) : status;
}

static coll_status find_reduction(const arguments *given, size_t element, checked *call)
{
    if ((call->operation.reduction = reduction_predefined(given->type, given->op)))
        return COLL_OK;
    if (given->op == COLL_AVG && collective_scans(given->collective))
        return fail(COLL_ERROR_OP, "a scan cannot take the average");
    if (given->op == COLL_AVG && (call->operation.reduction = reduction_of_average(given->type)))
        return COLL_OK;
    if (user_op_find(given->op, &call->user_op)) {
        call->user_op.element = element;
        call->operation.reduction = &call->user_op;
        return COLL_OK;
    }
    if (given->op > 0 && given->op <= COLL_AVG)
        return fail(COLL_ERROR_OP, "the type %s has no operation %s", type_name(given->type),
                    op_name(given->op));
    return fail(COLL_ERROR_OP, "%d is no operation", given->op);
}

/* Without offsets, the blocks of a reduce_scatter follow each other. */
static coll_status measure_blocks(const arguments *given, const side *blocks, int ranks,
                                  extent *extents, size_t *total)
{
    if (!blocks->counts || (!blocks->offsets && given->collective != REDUCE_SCATTER) ||
        (!blocks->types && given->collective == ALLTOALLW))
        return fail(COLL_ERROR_ARGUMENT, "an array of counts, offsets or types is NULL");
    *total = 0;
    for (int rank = 0; rank < ranks; rank++) {
        size_t element, offset = *total;
        coll_status status =
            element_of(blocks->types ? blocks->types[rank] : given->type, &element);
        if (status == COLL_OK)
            status = to_bytes(blocks->counts[rank], element, &extents[rank].bytes);
        if (status == COLL_OK && blocks->offsets)
            status = to_bytes(blocks->offsets[rank], blocks->types ? 1 : element, &offset);
        if (status != COLL_OK)
            return status;
        if (extents[rank].bytes > LONGEST_BLOCK)
            return fail(COLL_ERROR_COUNT, "block %d is 512 GiB or more", rank);
        extents[rank].offset = (ptrdiff_t)offset;
        *total += extents[rank].bytes;
        if (*total > PTRDIFF_MAX || offset + extents[rank].bytes > PTRDIFF_MAX)
            return fail(COLL_ERROR_COUNT, "block %d ends past what memory can hold", rank);
    }
    return COLL_OK;
}

static coll_status measure_side(const coll_team *team, const arguments *given, const side *blocks,
                                extent *room, const extent **extents, size_t *bytes)
{
    if (!collective_is_irregular(given->collective))
        return to_bytes((size_t)team->size, *bytes, bytes);
    *extents = room;
    return measure_blocks(given, blocks, team->size, room, bytes);
}

static coll_status measure_buffers(const coll_team *team, const arguments *given, extent *room,
                                   checked *call)
{
    operation *wanted = &call->operation;
    collective kind = given->collective;
    bool outsider = collective_has_root(kind) && team->rank != given->root;
    bool has_input = kind != BCAST && !(outsider && collective_scatters(kind)) &&
                     !(wanted->in_place && collective_is_alltoall(kind));
    bool has_output = kind == BCAST || collective_scatters(kind) ||
                      !(outsider || (kind == EXSCAN && team->rank == 0 && !wanted->in_place));
    coll_status status = COLL_OK;
    call->input_bytes = has_input ? wanted->bytes : 0;
    call->output_bytes = has_output ? wanted->bytes : 0;
    if (has_input && collective_splits_input(kind))
        status = measure_side(team, given, &given->inputs, room, &wanted->input_blocks,
                              &call->input_bytes);
    if (status == COLL_OK && has_output && collective_splits_output(kind))
        status = measure_side(team, given, &given->outputs, room + team->size,
                              &wanted->output_blocks, &call->output_bytes);
    if (status != COLL_OK)
        return status;

    const extent *own = wanted->input_blocks ? wanted->input_blocks : wanted->output_blocks;
    if (own && !collective_is_alltoall(kind)) {
        bool given_twice = collective_has_root(kind) && !wanted->in_place;
        if (given_twice && wanted->bytes != own[team->rank].bytes)
            return fail(COLL_ERROR_COUNT,
                        "the root's count differs from its own entry in the array of counts");
        wanted->bytes = own[team->rank].bytes;
        *(wanted->input_blocks ? &call->output_bytes : &call->input_bytes) = wanted->bytes;
    }
    return COLL_OK;
}

static coll_status check_buffers(const coll_team *team, const checked *call)
{
    const operation *wanted = &call->operation;
    collective kind = wanted->collective;
    if (wanted->in_place &&
        (kind == BCAST || (collective_has_root(kind) && team->rank != wanted->root)))
        return fail(COLL_ERROR_BUFFER, "COLL_IN_PLACE is not for this rank");
    const void *input =
        wanted->in_place && !collective_scatters(kind) ? wanted->output : wanted->input;
    const void *output =
        wanted->in_place && collective_scatters(kind) ? wanted->input : wanted->output;
    if (call->input_bytes && (!input || input == COLL_IN_PLACE))
        return fail(COLL_ERROR_BUFFER, "there is no input buffer");
    if (call->output_bytes && (!output || output == COLL_IN_PLACE))
        return fail(COLL_ERROR_BUFFER, "there is no output buffer");
    if (!wanted->in_place && input == output && call->input_bytes && call->output_bytes &&
        !collective_is_irregular(kind))
        return fail(COLL_ERROR_BUFFER, "input and output are the same buffer; use COLL_IN_PLACE");
    return COLL_OK;
}

/* A block without a peer is empty, whatever its count and type. */
static coll_status measure_edges(const arguments *given, const graph *edges, int direction,
                                 extent *extents, size_t *total)
{
    collective kind = given->collective;
    const side *blocks = direction == OUTGOING ? &given->inputs : &given->outputs;
    edge_list list = edges->edges[direction];
    bool listed = collective_lists_edge_counts(kind, direction == INCOMING),
         follow = direction == INCOMING || !collective_sends_one_block(kind);
    if (listed && list.first < list.end &&
        (!blocks->counts || !blocks->offsets || (!blocks->types && kind == NEIGHBOR_ALLTOALLW)))
        return fail(COLL_ERROR_ARGUMENT, "an array of counts, offsets or types is NULL");
    memset(extents, 0, (size_t)edges->lists.degrees[direction] * sizeof *extents);
    *total = 0;
    for (const edge *one = list.first; one < list.end; one++) {
        int i = one->block;
        size_t element, bytes, offset;
        coll_status status = element_of(blocks->types ? blocks->types[i] : given->type, &element);
        if (status == COLL_OK)
            status = to_bytes(listed ? blocks->counts[i] : given->count, element, &bytes);
        if (status == COLL_OK)
            status = listed ? to_bytes(blocks->offsets[i], blocks->types ? 1 : element, &offset)
                            : to_bytes(follow ? (size_t)i : 0, bytes, &offset);
        if (status != COLL_OK)
            return status;
        if (bytes > LONGEST_BLOCK)
            return fail(COLL_ERROR_COUNT, "block %d is 512 GiB or more", i);
        if (offset + bytes > PTRDIFF_MAX)
            return fail(COLL_ERROR_COUNT, "block %d ends past what memory can hold", i);
        extents[i] = (extent){(ptrdiff_t)offset, bytes};
        *total += bytes;
    }
    return COLL_OK;
}

static coll_status check_on_graph(const coll_team *team, const arguments *given, extent *room,
                                  checked *call)
{
    const graph *edges = team->graph;
    if (!edges)
        return fail(COLL_ERROR_STATE, "the team has no graph; coll_team_create_graph makes one");
    extent *received = room + edges->lists.degrees[OUTGOING];
    call->operation =
        (operation){given->collective,    .input = given->input,     .output = given->output,
                    .input_blocks = room, .output_blocks = received, .graph = edges};
    if (given->input == COLL_IN_PLACE)
        return fail(COLL_ERROR_BUFFER, "it does not work in place");
    coll_status status = measure_edges(given, edges, OUTGOING, room, &call->input_bytes);
    if (status == COLL_OK)
        status = measure_edges(given, edges, INCOMING, received, &call->output_bytes);
    if (status != COLL_OK)
        return status;
    const edge *uneven = graph_uneven_self_edge(edges, room, received);
    return uneven
               ? fail(COLL_ERROR_COUNT, "the rank does not send itself the %zu bytes of block %d",
                      received[uneven->block].bytes, uneven->block)
               : check_buffers(team, call);
}

static coll_status check(const coll_team *team, const arguments *given, extent *room, checked *call)
{
    collective kind = given->collective;
    call->operation = (operation){
        .collective = kind,
        .root = given->root,
        .type = given->type,
        .input = given->input,
        .output = given->output,
        .in_place = (collective_scatters(kind) ? given->output : given->input) == COLL_IN_PLACE};
    if (given->root < 0 || given->root >= team->size)
        return fail(COLL_ERROR_ROOT, "root %d is not one of the team's ranks 0 to %d", given->root,
                    team->size - 1);
    size_t element = 1;
    coll_status status =
        kind == BARRIER || kind == ALLTOALLW ? COLL_OK : element_of(given->type, &element);
    if (status == COLL_OK && collective_reduces(kind))
        status = find_reduction(given, element, call);
    if (status == COLL_OK)
        status = to_bytes(given->count, element, &call->operation.bytes);
    if (status == COLL_OK)
        status = measure_buffers(team, given, room, call);
    return status == COLL_OK ? check_buffers(team, call) : status;
}

coll_status arguments_submit(coll_team *team, const arguments *given, form how,
                             coll_request **request)
{
    const char *name = collective_names[given->collective];
    if (request)
        *request = NULL;
    if (!job_is_running())
        return fail(COLL_ERROR_STATE, "%s: libcoll is not running", name);
    if (!team || (how != BLOCKING && !request))
        return fail(COLL_ERROR_ARGUMENT, "%s: the %s is NULL", name,
                    team ? "address for the request" : "team");
    if (team->has_outlived_job)
        return team_failure(team);
    extent few[2 * FEW_RANKS], *room = few;
    bool on_graph = collective_runs_on_graph(given->collective);
    const graph *edges = on_graph ? team->graph : NULL;
    size_t count = (size_t)blocks_on_side(edges, false, team->size) +
                   (size_t)blocks_on_side(edges, true, team->size);
    if (count > LENGTH(few) && collective_is_irregular(given->collective) &&
        !(room = malloc(count * sizeof *room)))
        return team_break(team, fail_for_memory());

    checked call;
    coll_status status =
        on_graph ? check_on_graph(team, given, room, &call) : check(team, given, room, &call);
    if (status != COLL_OK)
        explain_failure("%s: %s", name, coll_error_message());
    else if (how == BLOCKING)
        status = operation_run(team, &call.operation);
    else
        status = (how == NONBLOCKING ? operation_start : operation_prepare)(team, &call.operation,
                                                                            request);
    if (status == COLL_OK && given->op == COLL_AVG) {
        average division = {call.operation.reduction->divide, given->output, call.output_bytes,
                            team->size};
        if (request)
            (*request)->average = division;
        else
            average_finish(&division);
    }
    if (room != few)
        free(room);
    return status;
}
