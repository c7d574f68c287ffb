#include "algorithms/build.h"

#include "algorithms/patterns/direct.h"
#include "algorithms/patterns/swap.h"

typedef struct order {
    const shape *shape;
    call call;
} order;

/* PLACEMENT_ORDER becomes RANK_ORDER where that costs little or nothing (short sums, scans, aligned
 * placements), and for a team without shared memory, which has no other order. */
sum_order sum_order_of(const workload *work, sum_order least)
{
    bool is_ranked = work->bytes <= LONGEST_SUM_IN_RANK_ORDER ||
                     collective_scans(work->collective) ||
                     work->resources.layout->has_aligned_caches || !work->resources.slot_limit;
    return !collective_reduces(work->collective)   ? ANY_ORDER
           : least == PLACEMENT_ORDER && is_ranked ? RANK_ORDER
                                                   : least;
}

workload workload_of(const shape *wanted, resources where)
{
    workload work = {wanted->collective, where.layout->size,  wanted->bytes,
                     wanted->element,    wanted->commutative, where};
    if (collective_is_irregular(work.collective)) {
        const extent *known =
            collective_splits_input(work.collective) ? wanted->input_blocks : wanted->output_blocks;
        size_t total = 0;
        for (int i = 0; !collective_hides_sizes(work.collective) && i < work.ranks; i++)
            total += known[i].bytes;
        work.bytes = divide_up(total, (size_t)work.ranks);
    }
    work.order = sum_order_of(&work, wanted->order);
    return work;
}

static bool pads_short_blocks(const configuration *how, const workload *work)
{
    return collective_hides_sizes(work->collective) && !how->algorithm->takes_hidden_sizes;
}

cost configuration_cost(const configuration *how, const workload *work)
{
    if (work->ranks == 1)
        return (cost){0, 0};
    if (!pads_short_blocks(how, work))
        return how->algorithm->cost(work, how);
    workload padded = padded_workload(work, how);
    return how->algorithm->cost(&padded, how);
}

length_limits configuration_limits(const configuration *how, const workload *work)
{
    if (how->algorithm->limits)
        return how->algorithm->limits(work, how);
    return (length_limits){
        {pads_short_blocks(how, work) ? padding_of(work, how) : 0, LONGEST_BLOCK}};
}

bool configuration_takes_bounds(const configuration *how, const workload *work)
{
    if (!how->algorithm->hierarchy)
        return how->algorithm->takes_bounds || how->algorithm->takes_hidden_sizes;
    if (work->resources.layout->nodes.count == 1)
        return true;
    /* Across nodes, only these forms of two_level send straight from the user's buffer and receive
     * into it. */
    return work->collective == BCAST &&
           (how->method == METHOD_PORTS ||
            (how->method == METHOD_LEADER && how->network &&
             configuration_takes_bounds(&(configuration){how->network}, work)));
}

bool configuration_follows_root(const configuration *how, const workload *work)
{
    bool is_cut = (how->segment && how->segment < LONGEST_SHORT_BCAST) ||
                  (how->algorithm->hierarchy && work->resources.slot_limit < LONGEST_SHORT_BCAST);
    return is_short_bcast(work->collective, work->bytes) && !is_cut &&
           how->method != METHOD_DIRECT && configuration_takes_bounds(how, work);
}

static size_t bound_of(const call_bounds *bounds, size_t bytes, bool is_own)
{
    return !bounds          ? bytes
           : bounds->of_all ? bounds->of_all
                            : hidden_bound(&bounds->limits, bytes, is_own);
}

static shape shape_with_numbered_edges(const shape *real, extent *room)
{
    shape numbered = *real;
    const graph *edges = real->graph;
    const extent **sides[DIRECTIONS] = {&numbered.input_blocks, &numbered.output_blocks};
    for (int way = 0; way < DIRECTIONS; room += edges->lists.degrees[way++]) {
        for (int i = 0; i < edges->lists.degrees[way]; i++)
            room[i] = numbered_block(i, 0);
        for (const edge *one = edges->edges[way].first; one < edges->edges[way].end; one++)
            room[one->block].bytes = edge_bound(edges, one, (*sides[way])[one->block].bytes);
        *sides[way] = room;
    }
    return numbered;
}

shape shape_with_numbered_blocks(const shape *real, const call_bounds *bounds, int ranks, int rank,
                                 extent *room)
{
    if (real->graph)
        return shape_with_numbered_edges(real, room);
    shape numbered = *real;
    bool is_root = rank == real->root;
    if (!collective_is_alltoall(real->collective))
        numbered.bytes = bounds && !bounds->of_all
                             ? rooted_bound(real->collective, &bounds->limits, real->bytes, is_root)
                             : bound_of(bounds, real->bytes, is_root);
    const extent **sides[] = {&numbered.input_blocks, &numbered.output_blocks};
    for (size_t side = 0; side < LENGTH(sides); side++, room += ranks) {
        for (int i = 0; *sides[side] && i < ranks; i++)
            room[i] = numbered_block(i, bound_of(bounds, (*sides[side])[i].bytes, i == rank));
        if (*sides[side])
            *sides[side] = room;
    }
    return numbered;
}

static blocks blocks_in(builder *plan, space buffer, const extent *extents, const shape *wanted,
                        int ranks)
{
    place base = {.space = buffer};
    return extents ? blocks_of_extents(plan, base, extents, ranks)
                   : blocks_regular(base, ranks, wanted->bytes);
}

static void lay_out_buffers(builder *plan, call *call, const shape *wanted)
{
    collective kind = wanted->collective;
    int me = call->group.me, ranks = call->group.size;
    bool outsider = collective_has_root(kind) && kind != BCAST && me != call->root;
    space input = wanted->in_place && !collective_scatters(kind) ? SPACE_OUTPUT : SPACE_INPUT;

    if (collective_splits_input(kind)) {
        const extent *extents = wanted->in_place && collective_is_alltoall(kind)
                                    ? wanted->output_blocks
                                    : wanted->input_blocks;
        call->input_blocks = blocks_in(plan, outsider ? SPACE_NONE : input, extents, wanted,
                                       blocks_on_side(wanted->graph, false, ranks));
    } else {
        call->input = (span){{.space = kind == BCAST ? SPACE_OUTPUT : input}, wanted->bytes};
    }
    if (collective_splits_output(kind))
        call->output_blocks =
            blocks_in(plan, outsider ? SPACE_NONE : SPACE_OUTPUT, wanted->output_blocks, wanted,
                      blocks_on_side(wanted->graph, true, ranks));
    else
        call->output = (span){{.space = outsider && kind == REDUCE ? SPACE_NONE : SPACE_OUTPUT},
                              wanted->bytes};

    if (wanted->in_place && collective_scatters(kind))
        call->output = block(&call->input_blocks, me);
    else if (wanted->in_place && collective_splits_output(kind) && !collective_is_alltoall(kind))
        call->input = block(&call->output_blocks, me);
}

static void build_call(builder *plan, const call *call)
{
    const algorithm *chosen = call->configuration.algorithm;
    if (call->group.size == 1 && !call->graph) {
        copy_own_block(plan, call);
    } else if (pads_short_blocks(&call->configuration, &call->work)) {
        size_t sent = send_short_blocks_padded(plan, call, chosen);
        exchange_directly(plan, call, sent, DIRECT_WINDOW);
    } else {
        chosen->build(plan, call);
    }
}

static void build_order(builder *plan, const void *context)
{
    const order *given = context;
    if (collective_does_nothing(given->shape->collective, given->shape->bytes))
        return;
    call call = given->call;
    lay_out_buffers(plan, &call, given->shape);

    /* In place, an alltoall or a reduce-scatter would overwrite blocks that it has yet to send. So
     * the alltoall copies its input first, and the reduce-scatter puts its result in scratch. */
    span output = call.output;
    bool in_place = given->shape->in_place;
    if (in_place && collective_is_alltoall(call.work.collective)) {
        if (!swap_long_blocks(plan, &call))
            return;
        call.input_blocks = blocks_scratch(plan, &call.output_blocks, 0, call.group.size);
        window_fill(plan, &call.input_blocks, &call.output_blocks, 0);
    } else if (in_place && collective_reduces(call.work.collective) && call.input_blocks.count) {
        call.output = plan_scratch(plan, output.bytes);
    }
    build_call(plan, &call);
    plan_wait(plan);
    plan_copy(plan, output, call.output);
}

plan *plan_build(const shape *wanted, resources where, const configuration *how, int rank)
{
    order given = {wanted,
                   {.work = workload_of(wanted, where),
                    .configuration = *how,
                    .group = group_of_team(where.layout->size, rank),
                    .root = wanted->root,
                    .graph = wanted->graph}};
    given.call.tree = (sum_tree){where.layout->size, .is_free = wanted->order == ANY_ORDER};
    return plan_write(build_order, &given);
}
