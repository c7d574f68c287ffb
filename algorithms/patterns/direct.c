#include "algorithms/patterns/direct.h"

span block_for(const call *call, int index)
{
    collective kind = call->work.collective;
    bool from_root = kind == BCAST || collective_scatters(kind);
    if (kind == EXSCAN || (from_root && call->group.me != call->root) ||
        (collective_gathers(kind) && index != call->root))
        return NO_SPAN;
    return call->input_blocks.count ? block(&call->input_blocks, index) : call->input;
}

span block_from(const call *call, int index)
{
    collective kind = call->work.collective;
    bool from_root = kind == BCAST || collective_scatters(kind);
    if ((from_root && index != call->root) ||
        (collective_gathers(kind) && call->group.me != call->root))
        return NO_SPAN;
    return call->output_blocks.count ? block(&call->output_blocks, index) : call->output;
}

void copy_own_block(builder *plan, const call *call)
{
    span to = block_from(call, call->group.me);
    plan_copy(plan, to, span_head(block_for(call, call->group.me), to.bytes));
}

static span if_longer(span data, size_t bytes)
{
    return data.bytes > bytes ? data : NO_SPAN;
}

static void start_pair(builder *plan, const call *call, size_t done, int to, int from)
{
    plan_send(plan, if_longer(block_for(call, to), done), member(call->group, to));
    plan_receive(plan, if_longer(block_from(call, from), done), member(call->group, from));
}

void exchange_directly(builder *plan, const call *call, size_t done, int window)
{
    group all = call->group;
    if (collective_has_root(call->work.collective) && all.me != call->root) {
        start_pair(plan, call, done, call->root, call->root);
        return;
    }
    int rounds = direct_turns(all.size, window);
    for (int first = 1; first <= rounds; first++) {
        if (first > 1)
            plan_wait(plan);
        for (int distance = first; distance < all.size; distance += rounds)
            start_pair(plan, call, done, wrap(all, all.me + distance),
                       wrap(all, all.me - distance));
    }
    copy_own_block(plan, call);
    plan_wait(plan);
}

size_t padding_of(const workload *work, const configuration *how)
{
    size_t usual = larger(16, smaller(256, round_down(16 * KIB / (size_t)work->ranks, 16)));
    return how->segment ? smaller(how->segment, 4 * KIB) : usual;
}

workload padded_workload(const workload *work, const configuration *how)
{
    workload padded = *work;
    padded.collective = work->collective == GATHERV    ? GATHER
                        : work->collective == SCATTERV ? SCATTER
                                                       : ALLTOALL;
    padded.bytes = STAMP_BYTES + padding_of(work, how);
    return padded;
}

/* Allocates scratch for one side of the padded call, if this rank has data on that side. */
static span make_room(builder *plan, const call *padded, span *own, blocks *all)
{
    size_t size = padded->work.bytes;
    if (!all->count)
        return *own = plan_scratch(plan, size);
    bool here = all->base.space != SPACE_NONE;
    span room = here ? plan_scratch(plan, size * (size_t)all->count) : NO_SPAN;
    *all = blocks_regular(room.at, all->count, size);
    return room;
}

size_t send_short_blocks_padded(builder *plan, const call *call, const algorithm *regular)
{
    struct call padded = *call;
    padded.work = padded_workload(&call->work, &call->configuration);
    padded.configuration.segment = 0;
    size_t size = padded.work.bytes - STAMP_BYTES;
    plan_zero(plan, make_room(plan, &padded, &padded.input, &padded.input_blocks));
    make_room(plan, &padded, &padded.output, &padded.output_blocks);

    for (int i = 0; i < call->group.size; i++) {
        span from = block_for(call, i), room = block_for(&padded, i);
        if (i == call->group.me || !from.bytes)
            continue;
        plan_stamp(plan, span_part(room, size, STAMP_BYTES), i, from.bytes, 0);
        if (from.bytes <= size)
            plan_copy(plan, room, from);
    }
    regular->build(plan, &padded);
    plan_wait(plan);
    for (int i = 0; i < call->group.size; i++) {
        span to = block_from(call, i), room = block_from(&padded, i);
        if (i == call->group.me || !room.bytes)
            continue;
        plan_check(plan, span_part(room, size, STAMP_BYTES), i, 0, to.bytes);
        if (to.bytes <= size)
            plan_copy(plan, to, span_head(room, to.bytes));
    }
    return size;
}
