#include "algorithms/node/node.h"

static bool root_is_in(const node *here, int part)
{
    return collective_has_root(here->call->work.collective) &&
           here->levels.parts->part_of[here->call->root] == part;
}

/* Returns a rank's index in its part. This relies on a part's members having consecutive local
 * indices. */
static int place_in_part(const node *here, int rank)
{
    const partition *parts = here->levels.parts;
    const int *local_index = here->call->work.resources.layout->local_index;
    return local_index[rank] - local_index[part_members(parts, parts->part_of[rank])[0]];
}

int node_first_leader_of(const node *here, int part)
{
    return root_is_in(here, part) ? place_in_part(here, here->call->root) : 0;
}

static int common_divisor(int a, int b)
{
    while (b) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Returns node_peer's stride: coprime to the size, and near its golden section, whose multiples
 * spread most evenly. */
static int stride_for(const node *here)
{
    const workload *work = &here->call->work;
    if (!work->resources.layout->split_nodes || !collective_is_alltoall(work->collective))
        return 1;
    int stride = more(1, here->size * 38 / 100);
    while (common_divisor(here->size, stride) > 1)
        stride++;
    return stride;
}

node node_open(builder *plan, const call *call, levels split, size_t slot_bytes)
{
    /* A user's operation may need wide elements aligned more strictly than a note is, so force a
     * slot. */
    if (call->work.element % (2 * (size_t)NOTE_ALIGNMENT) == 0)
        slot_bytes = larger(slot_bytes, NOTE_BYTES + 1);
    int index = split.parts->part_of[call->group.me];
    node here = {.plan = plan,
                 .call = call,
                 .levels = split,
                 .index = index,
                 .alone = split.parts->count == 1,
                 .ranks = part_members(split.parts, index),
                 .size = part_size(split.parts, index),
                 .slot_bytes = slot_bytes};
    here.stride = stride_for(&here);
    here.me = place_in_part(&here, call->group.me);
    here.first_leader = node_first_leader_of(&here, index);
    int after_first_leader = (here.me - here.first_leader + here.size) % here.size;
    here.leader = after_first_leader < split.leaders ? after_first_leader : NOBODY;
    plan_frame(plan, node_local_index(&here, here.me));
    return here;
}

/* Returns the heights (call/sums.h) of a tree that adds the members of each cache first, and then
 * the caches. */
static const uint8_t *heights_by_cache(const node *here)
{
    const layout *team = here->call->work.resources.layout;
    const int *order = here->tree.order;
    uint8_t *heights = builder_array(here->plan, (size_t)here->size, sizeof *heights);
    for (int leaf = 1, first = 0, caches = 0; leaf < here->size; leaf++) {
        bool is_first =
            locality_distance(layout_locality(team, here->ranks[order[leaf - 1]]),
                              layout_locality(team, here->ranks[order[leaf]])) != SAME_CACHE;
        first = is_first ? leaf : first;
        heights[leaf] = (uint8_t)(is_first ? ABOVE_BALANCED + __builtin_ctz((unsigned)++caches)
                                           : __builtin_ctz((unsigned)(leaf - first)));
    }
    return heights;
}

const subgroups *node_tree(node *here)
{
    const workload *work = &here->call->work;
    if (here->tree.order)
        return &here->tree;
    here->tree = subgroups_of(here->plan, work->resources.layout, here->ranks, here->size, here->me,
                              here->first_leader, workload_keeps_rank_order(work));
    if (here->levels.order == RANK_ORDER)
        here->order = (sum_tree){work->ranks, .offset = here->ranks[0]};
    else
        here->order = (sum_tree){here->size, .is_free = here->levels.order == ANY_ORDER};
    if (here->levels.order == PLACEMENT_ORDER && work->resources.layout->split_nodes)
        here->order.heights = heights_by_cache(here);
    return &here->tree;
}

void node_build_segments(builder *plan, const call *call, void (*build)(node *here))
{
    levels split = levels_of(&call->work, &call->configuration);
    for (segments each = segments_of(plan, call, split.segment); segments_next(&each);) {
        node here = node_open(plan, &each.call, split, each.width * split.copies);
        build(&here);
        for (int i = 0; i < here.viewers.count; i++)
            if (here.viewers.members[i] != here.me)
                plan_await_if_offered(plan, node_local_index(&here, here.viewers.members[i]),
                                      here.viewed);
    }
}

void node_build_windows(builder *plan, const call *call,
                        void (*build)(node *here, int first, int end))
{
    levels split = levels_of(&call->work, &call->configuration);
    for (int first = 1, end; first < call->group.size; first = end) {
        end = fewer(first + (int)split.copies, call->group.size);
        for (segments each = segments_of(plan, call, split.segment); segments_next(&each);) {
            node here = node_open(plan, &each.call, split, each.width * (size_t)(end - first));
            build(&here, first, end);
        }
    }
}

int node_after(const node *here, int places)
{
    return (here->me + places + here->size) % here->size;
}

int node_peer(const node *here, int shift)
{
    return node_after(here, shift * here->stride % here->size);
}

int node_leader(const node *here, int leader)
{
    return (here->first_leader + leader) % here->size;
}

subgroup node_members(const node *here, int first, int count)
{
    int *members = builder_array(here->plan, (size_t)count, sizeof *members);
    for (int i = 0; i < count; i++)
        members[i] = (first + i) % here->size;
    return (subgroup){members, .count = count};
}

int node_local_index(const node *here, int index)
{
    return here->call->work.resources.layout->local_index[here->ranks[index]];
}

span node_slot(const node *here, int index)
{
    return (span){
        {here->slot_bytes > NOTE_BYTES ? SPACE_SLOT : SPACE_NOTE, node_local_index(here, index), 0},
        here->slot_bytes};
}

int node_next_stage(node *here)
{
    return ++here->stage;
}

void node_signal(const node *here, int stage)
{
    plan_add_all_readers(here->plan);
    plan_signal(here->plan, stage);
}

void node_signal_to(const node *here, int index, int stage)
{
    plan_add_reader(here->plan, node_local_index(here, index));
    plan_signal(here->plan, stage);
}

int node_publish(node *here)
{
    int stage = node_next_stage(here);
    if (here->size > 1)
        node_signal(here, stage);
    return stage;
}

void node_await(const node *here, int index, int stage)
{
    if (index != here->me)
        plan_await(here->plan, node_local_index(here, index), stage);
}

void node_await_subgroup(const node *here, subgroup round, int stage)
{
    for (int i = 0; round.leader == here->me && i < round.count; i++)
        node_await(here, round.members[i], stage);
}

int node_parent(node *here)
{
    const subgroups *tree = node_tree(here);
    return here->me == here->first_leader ? NOBODY : tree->path[tree->count - 1].leader;
}

void node_add_readers(const node *here, subgroup round)
{
    for (int i = 0; i < round.count; i++)
        plan_add_reader(here->plan, node_local_index(here, round.members[i]));
}

void node_fan_in(node *here)
{
    const subgroups *tree = node_tree(here);
    int stage = node_next_stage(here);
    for (int tier = 0; tier < tree->count; tier++)
        node_await_subgroup(here, tree->path[tier], stage);
    if (here->me != here->first_leader)
        node_signal_to(here, node_parent(here), stage);
}

void node_fan_out(node *here)
{
    node_bcast(here, NO_SPAN, NO_SPAN);
}

void node_bcast(node *here, span source, span output)
{
    const subgroups *tree = node_tree(here);
    const subgroup *path = tree->path;
    int stage = node_next_stage(here), parent = node_parent(here), tiers = tree->count;
    subgroup shortcut[2];
    if (tiers > 1 && bcast_skips_tiers(output.bytes, tree->inner_leaders.count)) {
        shortcut[0] = path[0];
        shortcut[1] = tree->inner_leaders;
        path = shortcut;
        tiers = 2;
        parent = parent == NOBODY ? NOBODY : here->first_leader;
    }
    if (parent != NOBODY) {
        node_await(here, parent, stage);
        source = span_head(node_slot(here, parent), output.bytes);
    }
    bool leads = false;
    for (const subgroup *round = path; round < path + tiers; round++) {
        if (round->leader == here->me && round->count > 1) {
            node_add_readers(here, *round);
            leads = true;
        }
    }
    /* Each subgroup's leader makes a copy, so that data crosses between caches once. */
    if (leads) {
        plan_copy(here->plan, node_slot(here, here->me), source);
        plan_signal(here->plan, stage);
    }
    plan_copy(here->plan, output, source);
}

void node_sync(node *here)
{
    if (node_tree(here)->depth > 1) {
        node_fan_in(here);
        node_fan_out(here);
        return;
    }
    int stage = node_publish(here);
    for (int i = 0; i < here->size; i++)
        node_await(here, i, stage);
}

void node_tell_leaders(node *here)
{
    if (here->levels.leaders == 1) {
        plan_add_reader(here->plan, node_local_index(here, here->first_leader));
        node_fan_in(here);
    } else {
        plan_add_all_readers(here->plan);
        node_sync(here);
    }
}

void node_hear_leaders(node *here)
{
    if (here->leader != NOBODY)
        plan_add_all_readers(here->plan);
    if (here->levels.leaders == 1)
        node_fan_out(here);
    else
        node_sync(here);
}

call node_network_call(const node *here, collective kind)
{
    const partition *parts = here->levels.parts;
    const call *whole = here->call;
    call between = {.work = whole->work,
                    .configuration = {.algorithm = whole->configuration.network,
                                      .radix = whole->configuration.radix},
                    .group = group_of_team(parts->count, here->index)};
    between.work.collective = kind;
    between.work.ranks = parts->count;
    between.tree = here->levels.order == RANK_ORDER
                       ? (sum_tree){whole->work.ranks, parts->starts}
                       : (sum_tree){parts->count, .is_free = here->levels.order == ANY_ORDER};
    between.group.starts = parts->starts;
    between.group.ranks = parts->members + more(here->leader, 0);
    if (collective_has_root(kind)) {
        int part = parts->part_of[whole->root];
        between.root = between.group.replaced = part;
        between.group.stand_in =
            part_members(parts, part)[(node_first_leader_of(here, part) + more(here->leader, 0)) %
                                      part_size(parts, part)];
    }
    return between;
}

void node_run_network(const node *here, const call *between)
{
    if (here->alone || here->leader == NOBODY)
        return;
    between->configuration.algorithm->build(here->plan, between);
    plan_wait_for_receives(here->plan);
}
