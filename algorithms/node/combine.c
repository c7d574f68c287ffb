#include "algorithms/node/combine.h"

/* Adds the same stretch of the other members' slots to `mine`, which stands for member `own`.
 * Working outwards from there keeps their order, and lets the result take the place of `mine`. */
static void add_around(const node *here, subgroup round, int own, span mine, size_t offset,
                       int stage, span result)
{
    int turn = 0;
    while (round.members[turn] != own)
        turn++;
    for (int step = 1; step < round.count; step++, mine = span_head(result, mine.bytes)) {
        bool after = turn + step < round.count;
        int other = round.members[after ? turn + step : round.count - 1 - step];
        span theirs = span_part(node_slot(here, other), offset, mine.bytes);
        node_await(here, other, stage);
        plan_reduce(here->plan, result, after ? mine : theirs, after ? theirs : mine);
    }
    plan_copy(here->plan, result, mine);
}

void node_reduce(node *here, span input, span result)
{
    const subgroups *tree = node_tree(here);
    int stage = node_next_stage(here), parent = node_parent(here);
    span sum = span_head(parent == NOBODY ? result : node_slot(here, here->me), input.bytes);
    for (const subgroup *round = tree->path; round < tree->path + tree->count; round++) {
        if (round->leader == here->me && round->count > 1) {
            add_around(here, *round, here->me, input, 0, stage, sum);
            input = sum;
        }
    }
    plan_copy(here->plan, sum, input);
    if (parent != NOBODY)
        node_signal_to(here, parent, stage);
}

span node_slice(const node *here, const blocks *slices, int leader, int index)
{
    blocks shared = blocks_at(slices, node_slot(here, index).at);
    return block(&shared, leader);
}

static size_t slice_offset(const node *here, const blocks *slices, int leader)
{
    return (size_t)node_slice(here, slices, leader, here->me).at.offset;
}

bool node_relays(const node *here, int slices)
{
    return here->levels.method == METHOD_RELAY && here->call->work.commutative &&
           slices == here->size && slices > 1;
}

span node_summed_slice(const node *here, const blocks *slices, int leader)
{
    int before = node_relays(here, slices->count) ? here->size - 1 : 0;
    return node_slice(here, slices, leader, node_leader(here, leader + before));
}

void node_relay(node *here, const blocks *slices, const contribution *input, int count, span result)
{
    int ahead = node_leader(here, here->leader + 1);
    /* Sums that go straight to the outputs need not lie side by side, so the slots can be short. */
    bool sums_leave = here->alone && collective_has_blocks(here->call->work.collective);
    for (int turn = 1; turn <= here->size; turn++) {
        int slice = (here->leader + turn) % here->size, stage = node_next_stage(here);
        span so_far = node_summed_slice(here, slices, slice);
        if (sums_leave)
            so_far.at.offset = 0;
        if (turn > 1)
            node_await(here, ahead, stage - 1);
        for (const contribution *part = input; part < input + count; part++) {
            span sum = span_part(so_far, part->offset, part->data.bytes);
            if (part->slice == slice && turn == 1)
                plan_copy(here->plan, sum, part->data);
            else if (part->slice == slice)
                plan_reduce(here->plan,
                            turn == here->size ? span_part(result, part->offset, sum.bytes) : sum,
                            sum, part->data);
        }
        if (turn < here->size)
            node_signal(here, stage);
    }
}

static void relay_slices(node *here, const blocks *input, span result)
{
    contribution *whole = builder_array(here->plan, (size_t)input->count, sizeof *whole);
    for (int slice = 0; slice < input->count; slice++)
        whole[slice] = (contribution){block(input, slice), slice, 0};
    node_relay(here, input, whole, input->count, result);
}

static void share_slices(const node *here, const blocks *input, int kept)
{
    for (int slice = 0; slice < input->count; slice++)
        if (slice != kept)
            plan_copy(here->plan, node_slice(here, input, slice, here->me), block(input, slice));
}

/* First each innermost subgroup sums its inputs in its leader's slot, so that only those sums leave
 * their caches. */
static void reduce_slices_by_subgroups(node *here, const blocks *input, span result)
{
    subgroup inner = node_tree(here)->path[0], leaders = node_tree(here)->inner_leaders;
    share_slices(here, input, NOBODY);
    int stage = node_next_stage(here);
    node_signal(here, stage);
    blocks shares = blocks_even(span_head(node_slot(here, inner.leader), blocks_total(input)),
                                inner.count, here->call->work.element);
    span share = block(&shares, inner.own);
    node_await(here, inner.leader, stage);
    add_around(here, inner, inner.leader, share, (size_t)share.at.offset, stage, share);
    /* A leader's signal at this stage speaks for its whole subgroup. */
    int summed = node_next_stage(here);
    node_await_subgroup(here, inner, summed);
    node_signal(here, summed);
    if (here->leader == NOBODY)
        return;
    node_await(here, inner.leader, summed);
    add_around(here, leaders, inner.leader, node_slice(here, input, here->leader, inner.leader),
               slice_offset(here, input, here->leader), summed, result);
}

static void reduce_slices_directly(node *here, const blocks *input, span result)
{
    int *everybody = builder_array(here->plan, (size_t)here->size, sizeof *everybody);
    for (int i = 0; i < here->size; i++)
        everybody[i] = i;
    share_slices(here, input, here->leader);
    int stage = node_next_stage(here);
    node_signal(here, stage);
    if (here->leader != NOBODY)
        add_around(here, (subgroup){.members = everybody, .count = here->size}, here->me,
                   block(input, here->leader), slice_offset(here, input, here->leader), stage,
                   result);
}

void node_reduce_slices(node *here, const blocks *input, span result)
{
    if (here->size == 1)
        plan_copy(here->plan, result, block(input, 0));
    else if (node_relays(here, input->count))
        relay_slices(here, input, result);
    else if (slices_are_summed_in_subgroups(here->call->work.resources.layout,
                                            node_tree(here)->depth, here->size,
                                            blocks_total(input)))
        reduce_slices_by_subgroups(here, input, result);
    else
        reduce_slices_directly(here, input, result);
}

static void fetch_slice(const node *here, const blocks *slices, int slice, int stage, span to)
{
    if (block(slices, slice).bytes)
        node_await(here, node_leader(here, slice), stage);
    plan_copy(here->plan, to, node_summed_slice(here, slices, slice));
}

/* Each member of a subgroup fetches a share of the slices into its own slot, where the others find
 * them. Nobody reads those places any more, once the slice's leader has signalled. */
static void collect_in_tiers(node *here, const blocks *output, int stage, bool root_only)
{
    subgroup inner = node_tree(here)->path[0];
    int fetched = node_next_stage(here), slices = output->count;
    if (root_only && inner.leader != here->first_leader)
        return;
    for (int slice = inner.own * slices / inner.count;
         slice < (inner.own + 1) * slices / inner.count; slice++)
        fetch_slice(here, output, slice, stage, node_slice(here, output, slice, here->me));
    node_signal(here, fetched);
    for (int turn = 0; turn < inner.count && (!root_only || here->me == inner.leader); turn++) {
        int i = (inner.own + turn) % inner.count;
        node_await(here, inner.members[i], fetched);
        for (int slice = i * slices / inner.count; slice < (i + 1) * slices / inner.count; slice++)
            plan_copy(here->plan, block(output, slice),
                      node_slice(here, output, slice, inner.members[i]));
    }
}

void node_collect_slices(node *here, const blocks *output, bool root_only)
{
    bool in_tiers = slices_are_collected_in_tiers(here->call->work.resources.layout, output->count),
         is_root = here->me == here->first_leader;
    int stage = node_next_stage(here);
    if (here->leader != NOBODY && here->size > 1) {
        if (in_tiers || !root_only)
            node_signal(here, stage);
        else if (!is_root)
            node_signal_to(here, here->first_leader, stage);
    }
    if (in_tiers) {
        collect_in_tiers(here, output, stage, root_only);
        return;
    }
    for (int i = root_only; i < output->count && (is_root || !root_only); i++) {
        int slice = (more(here->leader, 0) + i) % output->count;
        fetch_slice(here, output, slice, stage, block(output, slice));
    }
}
