#include "algorithms/node/combine.h"

#include "algorithms/node/views.h"

sums node_total(node *here, span usual)
{
    node_tree(here);
    sums total = sums_of_members(&here->order, 0, here->size, usual);
    return here->leader == NOBODY ? total : sums_with_room(here->plan, total);
}

/* Returns the partial sums of all the members that member `index` of a subgroup stands for. */
static sums sums_below(const node *here, subgroup round, int index, span data)
{
    return sums_of_members(&here->order, round.starts[index], round.starts[index + 1], data);
}

/* Returns where member `index` of a subgroup writes its partial sums: in its note or slot. */
static sums posted_sums(const node *here, subgroup round, int index, size_t bytes)
{
    sums posted =
        sums_below(here, round, index, (span){node_slot(here, round.members[index]).at, bytes});
    if (sums_bytes(posted) > NOTE_BYTES)
        posted.data.at.space = SPACE_SLOT;
    return posted;
}

/* Adds up the same range of the slots of a subgroup's members, each of which has a single sum.
 * `mine`, unless it is empty, replaces this rank's range. */
static void add_slots(const node *here, subgroup round, span mine, span stretch, int stage,
                      sums result)
{
    sums *parts = builder_array(here->plan, (size_t)round.count, sizeof *parts);
    for (int i = 0; i < round.count; i++) {
        stretch.at.owner = node_local_index(here, round.members[i]);
        node_await(here, round.members[i], stage);
        parts[i] =
            sums_below(here, round, i, round.members[i] == here->me && mine.bytes ? mine : stretch);
    }
    sums_merge(here->plan, result, parts, round.count);
}

void node_reduce(node *here, span input, sums result)
{
    const subgroups *tree = node_tree(here);
    int stage = node_next_stage(here), parent = node_parent(here),
        led = tree->count - (parent != NOBODY);
    if (parent != NOBODY)
        result = posted_sums(here, tree->path[led], tree->path[led].own, input.bytes);
    while (led > 0 && tree->path[led - 1].count == 1)
        led--;
    sums mine = tree->depth ? sums_below(here, *tree->path, tree->path->own, input)
                            : sums_of_members(&here->order, 0, 1, input);
    if (led == 0)
        sums_merge(here->plan, result, &mine, 1);
    for (const subgroup *round = tree->path; round < tree->path + led; round++) {
        sums *parts = builder_array(here->plan, (size_t)round->count, sizeof *parts);
        for (int i = 0; i < round->count; i++) {
            node_await(here, round->members[i], stage);
            parts[i] = i == round->own ? mine : posted_sums(here, *round, i, input.bytes);
        }
        if (round == tree->path + led - 1)
            sums_merge(here->plan, result, parts, round->count);
        else if (round->count > 1)
            mine = sums_merged(here->plan,
                               sums_count(result) > 1 ? plan_scratch(here->plan, input.bytes)
                                                      : result.data,
                               parts, round->count);
    }
    if (parent != NOBODY)
        node_signal_to(here, parent, stage);
}

span node_slice(const node *here, const blocks *slices, int leader, int index)
{
    blocks shared = blocks_at(slices, node_slot(here, index).at);
    return block(&shared, leader);
}

bool node_relays(const node *here, int slices)
{
    return here->levels.method == METHOD_RELAY && here->call->work.commutative &&
           slices == here->size && slices > 1;
}

static bool adds_in_pairs(const node *here, int slices)
{
    return here->levels.method == METHOD_PAIRS && slices == here->size && slices > 1;
}

span node_summed_slice(const node *here, const blocks *slices, int leader)
{
    /* Prefer the place that the leader has just read: with relay, or with pairs of two ranks, that
     * is in the slot of the member before it. */
    bool is_read =
        node_relays(here, slices->count) || (adds_in_pairs(here, slices->count) && here->size == 2);
    return node_slice(here, slices, leader,
                      node_leader(here, leader + (is_read ? here->size - 1 : 0)));
}

void node_relay(node *here, const blocks *slices, const contribution *input, int count, span result)
{
    int ahead = node_leader(here, here->leader + 1);
    /* If the sums go straight to the outputs, the slices need not lie side by side. Each then
     * starts at offset 0, so the slots can be short. */
    bool sums_leave = here->alone && collective_has_blocks(here->call->work.collective);
    for (int shift = 1; shift <= here->size; shift++) {
        int slice = (here->leader + shift) % here->size, stage = node_next_stage(here);
        span so_far = node_summed_slice(here, slices, slice);
        if (sums_leave)
            so_far.at.offset = 0;
        if (shift > 1)
            node_await(here, ahead, stage - 1);
        for (const contribution *part = input; part < input + count; part++) {
            span sum = span_part(so_far, part->offset, part->data.bytes);
            if (part->slice == slice && shift == 1)
                plan_copy(here->plan, sum, part->data);
            else if (part->slice == slice)
                plan_reduce(here->plan,
                            shift == here->size ? span_part(result, part->offset, sum.bytes) : sum,
                            sum, part->data);
        }
        if (shift < here->size)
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
            node_post(here, node_slice(here, input, slice, here->me), block(input, slice));
}

/* First each innermost subgroup sums its inputs in its leader's slot, so that only those sums leave
 * their caches. */
static void reduce_slices_by_subgroups(node *here, const blocks *input, sums result)
{
    subgroup inner = node_tree(here)->path[0], leaders = node_tree(here)->inner_leaders;
    /* A member's share may span several slices, which must then follow each other. */
    bool is_one_stretch = !input->stride && !input->offsets;
    node_offer(here, is_one_stretch ? input->base.space : SPACE_NONE, blocks_total(input));
    share_slices(here, input, NOBODY);
    int stage = node_next_stage(here);
    node_signal(here, stage);
    blocks shares = blocks_even(span_head(node_slot(here, inner.leader), blocks_total(input)),
                                inner.count, here->call->work.element);
    span share = block(&shares, inner.own);
    span own = here->has_views ? span_part(blocks_range(input, 0, input->count),
                                           (size_t)share.at.offset, share.bytes)
                               : NO_SPAN;
    add_slots(here, inner, own, node_view(here, share, own), stage,
              sums_below(here, leaders, leaders.own, share));
    node_end_views(here, inner);
    /* A leader's signal at this stage speaks for its whole subgroup. */
    int summed = node_next_stage(here);
    node_await_subgroup(here, inner, summed);
    node_signal(here, summed);
    if (here->leader != NOBODY)
        add_slots(here, leaders, NO_SPAN, node_slice(here, input, here->leader, here->me), summed,
                  result);
}

static bool subgroups_are_subtrees(node *here)
{
    subgroup leaders = node_tree(here)->inner_leaders;
    for (int i = 0; i < leaders.count; i++)
        if (sums_count(sums_below(here, leaders, i, NO_SPAN)) > 1)
            return false;
    return true;
}

void node_add_slots(node *here, span mine, span stretch, int stage, sums result)
{
    const int *order = node_tree(here)->order;
    int *starts = builder_array(here->plan, (size_t)here->size + 1, sizeof *starts);
    for (int i = 0; i <= here->size; i++)
        starts[i] = i;
    add_slots(here, (subgroup){order, starts, here->size}, mine, stretch, stage, result);
}

static void reduce_slices_directly(node *here, const blocks *input, sums result)
{
    node_offer(here, input->base.space, blocks_total(input));
    share_slices(here, input, here->leader);
    int stage = node_next_stage(here);
    node_signal(here, stage);
    if (here->leader != NOBODY) {
        span own = block(input, here->leader);
        node_add_slots(here, own,
                       node_view(here, node_slice(here, input, here->leader, here->me), own), stage,
                       result);
    }
    node_end_views(here, node_members(here, here->first_leader, input->count));
}

/* Returns the place, in the tree's order, of the member whose input is added to that at `place`
 * first. NOBODY if there is no such single member. */
static int sibling_of(const node *here, int place)
{
    for (int first = more(place - 1, 0); first <= place && first + 1 < here->size; first++)
        if (here->order.is_free
                ? first % 2 == 0
                : sums_count(sums_of_members(&here->order, first, first + 2, NO_SPAN)) == 1)
            return first == place ? place + 1 : first;
    return NOBODY;
}

/* Of two siblings, each copies every second slice to its slot, and the other adds its own input to
 * it there. That saves half of the copies, and halves what the leaders read. A slice is added by
 * the sibling whose place has the same parity as that of the slice's leader. */
static void reduce_slices_by_pairs(node *here, const blocks *input, sums result)
{
    const int *order = node_tree(here)->order;
    int copied = node_next_stage(here), added = node_next_stage(here), own = 0, count = 0;
    while (order[own] != here->me)
        own++;
    int sibling = sibling_of(here, own);
    for (int place = 0; place < here->size; place++) {
        int slice = (order[place] - here->first_leader + here->size) % here->size;
        if (place != own && (sibling == NOBODY || (place - own) % 2))
            plan_copy(here->plan, node_slice(here, input, slice, here->me), block(input, slice));
    }
    node_signal(here, copied);
    if (sibling != NOBODY)
        node_await(here, order[sibling], copied);
    for (int place = own % 2; sibling != NOBODY && place < here->size; place += 2) {
        int slice = (order[place] - here->first_leader + here->size) % here->size;
        span theirs = node_slice(here, input, slice, order[sibling]), mine = block(input, slice);
        if (place != own)
            plan_reduce(here->plan, theirs, own < sibling ? mine : theirs,
                        own < sibling ? theirs : mine);
    }
    if (here->size > 2)
        node_signal(here, added);

    sums *parts = builder_array(here->plan, (size_t)here->size, sizeof *parts);
    for (int place = 0, end; place < here->size; place = end) {
        bool is_paired = sibling_of(here, place) == place + 1 && place != own && place + 1 != own;
        int adder = place + (is_paired && (place - own) % 2),
            holder = is_paired ? sibling_of(here, adder) : place;
        end = place + 1 + is_paired;
        if (place != sibling)
            node_await(here, order[adder], is_paired ? added : copied);
        parts[count++] =
            sums_of_members(&here->order, place, end,
                            place == own ? block(input, here->leader)
                                         : node_slice(here, input, here->leader, order[holder]));
    }
    sums_merge(here->plan, result, parts, count);
}

void node_reduce_slices(node *here, const blocks *input, sums result)
{
    if (here->size == 1)
        plan_copy(here->plan, result.data, block(input, 0));
    else if (node_relays(here, input->count))
        relay_slices(here, input, result.data);
    else if (adds_in_pairs(here, input->count))
        reduce_slices_by_pairs(here, input, result);
    else if (slices_are_summed_in_subgroups(here->call->work.resources.layout,
                                            node_tree(here)->depth, here->size,
                                            blocks_total(input)) &&
             subgroups_are_subtrees(here))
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

/* Each member of a subgroup fetches a share of the slices into its own slot, from where the others
 * copy them. It may overwrite those places, since nobody reads them once the slice's leader has
 * signalled. */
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
    for (int shift = 0; shift < inner.count && (!root_only || here->me == inner.leader); shift++) {
        int i = (inner.own + shift) % inner.count;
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

void node_reduce_between(const node *here, sums total, span output)
{
    call between = node_network_call(here, here->call->work.collective);
    between.input = total.data;
    between.input_stride = total.stride;
    between.output = output;
    node_run_network(here, &between);
}
