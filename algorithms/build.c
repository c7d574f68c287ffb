#include "algorithms/build.h"

#include "algorithms/patterns/direct.h"

typedef struct order {
    const shape *shape;
    call call;
} order;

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
    return work;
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
        call->input_blocks = blocks_in(plan, outsider ? SPACE_NONE : input, extents, wanted, ranks);
    } else {
        call->input = (span){{.space = kind == BCAST ? SPACE_OUTPUT : input}, wanted->bytes};
    }
    if (collective_splits_output(kind))
        call->output_blocks = blocks_in(plan, outsider ? SPACE_NONE : SPACE_OUTPUT,
                                        wanted->output_blocks, wanted, ranks);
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
    if (call->group.size == 1) {
        copy_own_block(plan, call);
    } else if (collective_hides_sizes(call->work.collective) && !chosen->takes_hidden_sizes) {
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

    /* In place, these two would overwrite blocks that they have yet to send. */
    span output = call.output;
    bool in_place = given->shape->in_place;
    if (in_place && collective_is_alltoall(call.work.collective)) {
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
                    .root = wanted->root}};
    return plan_write(build_order, &given);
}
