#include "algorithms/verifier/semantics.h"

#include "algorithms/verifier/edge_semantics.h"
#include "algorithms/verifier/orders.h"

#include <stdio.h>

/* A rank's data is identified by its offset in the buffer where it starts. On a graph, "rank",
 * "sender" and "receiver" in these helpers are block numbers. */

static extent block_of(const shape *call, const extent *extents, int rank)
{
    return extents ? extents[rank] : (extent){(ptrdiff_t)(call->bytes * (size_t)rank), call->bytes};
}

/* The part of a rank's data that is meant for another. */
static extent contribution(const shape *call, int rank, int receiver)
{
    collective kind = call->collective;
    if ((kind == BCAST || collective_scatters(kind)) && rank != call->root)
        return (extent){0};
    if (collective_splits_input(kind))
        return block_of(call,
                        call->in_place && collective_is_alltoall(kind) ? call->output_blocks
                                                                       : call->input_blocks,
                        receiver);
    return call->in_place && collective_splits_output(kind)
               ? block_of(call, call->output_blocks, rank)
               : (extent){0, call->bytes};
}

/* Returns where a rank's output gets what comes from a sender. An output without blocks counts as
 * coming from sender 0. */
static extent destination(const shape *call, int rank, int sender)
{
    collective kind = call->collective;
    bool nothing =
        ((kind == REDUCE || collective_gathers(kind)) && rank != call->root) ||
        (kind == EXSCAN && rank == 0) ||
        (rank == call->root && (kind == BCAST || (call->in_place && collective_scatters(kind))));
    if (nothing || (sender > 0 && !collective_splits_output(kind)))
        return (extent){0};
    return collective_splits_output(kind) ? block_of(call, call->output_blocks, sender)
                                          : (extent){0, call->bytes};
}

static void cover(buffer *grown, extent part)
{
    if (!part.bytes)
        return;
    bool empty = grown->begin == grown->end;
    ptrdiff_t end = part.offset + (ptrdiff_t)part.bytes;
    grown->begin = empty || part.offset < grown->begin ? part.offset : grown->begin;
    grown->end = empty || end > grown->end ? end : grown->end;
}

void semantics_fill(terms *all, const shape *shapes, int ranks, int rank, user_buffers *buffers)
{
    const shape *call = &shapes[rank];
    bool in_output =
        call->collective == BCAST || (call->in_place && !collective_scatters(call->collective));
    buffer *source = in_output ? &buffers->output : &buffers->input;
    int inputs = blocks_on_side(call->graph, false, ranks),
        receivers = collective_splits_input(call->collective) ? inputs : 1;
    for (int other = 0; other < inputs; other++)
        cover(source, contribution(call, rank, other));
    for (int other = 0; other < blocks_on_side(call->graph, true, ranks); other++)
        cover(&buffers->output, destination(call, rank, other));
    const uint32_t nothing_yet[1] = {0};
    for (int receiver = 0; receiver < receivers; receiver++) {
        extent part = contribution(call, rank, receiver);
        value data = {part.bytes, part.offset, all->of_rank[rank], NULL, DATA};
        buffer_write(all->memory, source, part.offset, (values){&data, part.bytes > 0},
                     (viewpoint){nothing_yet});
    }
    buffers->input.read_only = true;
    buffers->output.read_only = call->collective == BCAST && rank == call->root;
}

typedef struct expectation {
    int lowest, highest;
    ptrdiff_t position;
    const term *sum; /* NULL where any order will do */
} expectation;

static expectation expected_along_edge(const shape *shapes, int rank, int block)
{
    const neighbor_lists *own = &shapes[rank].graph->lists;
    int sender = own->peers[INCOMING][block];
    int sent = matching_block(&shapes[sender].graph->lists, own, rank, block);
    return (expectation){sender, sender, shapes[sender].input_blocks[sent].offset};
}

static expectation expected_from(const shape *shapes, int ranks, int rank, int sender)
{
    collective kind = shapes[rank].collective;
    if (shapes[rank].graph)
        return expected_along_edge(shapes, rank, sender);
    if (collective_reduces(kind))
        return (expectation){0,
                             kind == SCAN     ? rank
                             : kind == EXSCAN ? rank - 1
                                              : ranks - 1,
                             contribution(&shapes[rank], rank, rank).offset};
    if (!collective_splits_output(kind))
        sender = shapes[rank].root;
    return (expectation){sender, sender, contribution(&shapes[sender], sender, rank).offset};
}

static const char *compare(const value *held, expectation wanted, bool commutative)
{
    if (held->content != DATA)
        return "no data";
    const term *sum = held->term;
    if (sum->lowest != wanted.lowest || sum->highest != wanted.highest ||
        sum->count != wanted.highest - wanted.lowest + 1)
        return "data of the wrong set of ranks";
    if (held->position != wanted.position)
        return "data from the wrong offset";
    if (wanted.sum && sum != wanted.sum)
        return "a sum in another order than the promised one";
    return commutative || sum->in_rank_order ? NULL : "a reduction that is not in rank order";
}

static bool same_values(values a, values b)
{
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (a.parts[i].term != b.parts[i].term || a.parts[i].bytes != b.parts[i].bytes)
            return false;
    return a.count == b.count;
}

static bool reject(proof_result *found, int rank, ptrdiff_t offset, const char *what)
{
    snprintf(found->fault, sizeof found->fault, "rank %d ends with %s at byte %td of its output",
             rank, what, offset);
    return false;
}

static bool check_rank(terms *all, const shape *shapes, int ranks, int rank, const term *sum,
                       buffer *output, values *first, proof_result *found)
{
    const shape *call = &shapes[rank];
    size_t allowed = 0;
    for (int sender = 0; sender < blocks_on_side(call->graph, true, ranks); sender++) {
        extent part = destination(call, rank, sender);
        values held;
        if (!part.bytes)
            continue;
        allowed +=
            buffer_peek(all->memory, output, part.offset, part.bytes, &held) ? part.bytes : 0;
        expectation wanted = expected_from(shapes, ranks, rank, sender);
        wanted.sum = sum;
        for (const value *one = held.parts; one < held.parts + held.count; one++) {
            const char *wrong = compare(one, wanted, call->commutative);
            if (wrong)
                return reject(found, rank, part.offset, wrong);
            wanted.position += (ptrdiff_t)one->bytes;
            part.offset += (ptrdiff_t)one->bytes;
        }
        if (call->collective == ALLREDUCE && rank == 0)
            *first = held;
        if (call->collective == ALLREDUCE && !same_values(held, *first))
            return reject(found, rank, 0, "another association than rank 0");
    }
    return buffer_written_bytes(output) <= allowed ||
           reject(found, rank, output->begin, "writes outside its result, in the span");
}

bool semantics_check(terms *all, const shape *shapes, const workload *work, user_buffers *buffers,
                     proof_result *found)
{
    values first = {0};
    const term *sum = NULL;
    for (int rank = 0; rank < work->ranks; rank++) {
        if (work->order != ANY_ORDER && (rank == 0 || collective_scans(work->collective)))
            sum = promised_sum(all, work, rank);
        if (!check_rank(all, shapes, work->ranks, rank, sum, &buffers[rank].output, &first, found))
            return false;
    }
    return true;
}
