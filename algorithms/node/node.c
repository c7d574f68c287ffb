#include "algorithms/node/node.h"

static bool root_is_in(const node *here, int part)
{
    return collective_has_root(here->call->work.collective) &&
           here->levels.parts->part_of[here->call->root] == part;
}

/* A part's members are consecutive on their node. */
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

node node_open(builder *plan, const call *call, levels split, size_t slot_bytes)
{
    /* A user's operation may count on its elements' alignment, which only a slot has for wide ones.
     */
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
    here.me = place_in_part(&here, call->group.me);
    here.first_leader = node_first_leader_of(&here, index);
    int after_first_leader = (here.me - here.first_leader + here.size) % here.size;
    here.leader = after_first_leader < split.leaders ? after_first_leader : NOBODY;
    here.subgroups = subgroups_of(plan, call->work.resources.layout, here.ranks, here.size, here.me,
                                  here.first_leader, !call->work.commutative);
    bool comes_back = split.method == METHOD_RELAY && call->work.collective == ALLREDUCE;
    plan_frame(plan, slot_bytes > NOTE_BYTES ? slot_bytes : 0, !comes_back);
    return here;
}

void node_build_segments(builder *plan, const call *call, void (*build)(node *here))
{
    levels split = levels_of(&call->work, &call->configuration);
    for (segments each = segments_of(plan, call, split.segment); segments_next(&each);) {
        node here = node_open(plan, &each.call, split, each.width * split.copies);
        build(&here);
    }
}

int node_leader(const node *here, int leader)
{
    return (here->first_leader + leader) % here->size;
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

static int parent_of(const node *here)
{
    return here->me == here->first_leader ? NOBODY
                                          : here->subgroups.mine[here->subgroups.count - 1].leader;
}

static bool leads_others(const node *here)
{
    for (const subgroup *round = here->subgroups.mine;
         round < here->subgroups.mine + here->subgroups.count; round++)
        if (round->leader == here->me && round->count > 1)
            return true;
    return false;
}

void node_fan_in(node *here)
{
    int stage = node_next_stage(here);
    for (const subgroup *round = here->subgroups.mine;
         round < here->subgroups.mine + here->subgroups.count; round++)
        node_await_subgroup(here, *round, stage);
    if (here->me != here->first_leader)
        plan_signal(here->plan, stage);
}

void node_fan_out(node *here)
{
    node_bcast(here, NO_SPAN, NO_SPAN);
}

void node_bcast(node *here, span source, span output)
{
    int stage = node_next_stage(here), parent = parent_of(here);
    if (parent != NOBODY) {
        node_await(here, parent, stage);
        source = span_head(node_slot(here, parent), output.bytes);
    }
    /* Each leader makes a copy, so that data crosses between caches once. */
    if (leads_others(here)) {
        plan_copy(here->plan, node_slot(here, here->me), source);
        plan_signal(here->plan, stage);
    }
    plan_copy(here->plan, output, source);
}

int node_publish(node *here)
{
    if (!here->subgroups.flat) {
        node_fan_in(here);
        node_fan_out(here);
    } else if (here->size > 1) {
        plan_signal(here->plan, node_next_stage(here));
    }
    return here->stage;
}

int node_publish_to_first_leader(node *here)
{
    if (!here->subgroups.flat) {
        node_fan_in(here);
        return here->stage;
    }
    int stage = node_next_stage(here);
    if (here->me != here->first_leader)
        plan_signal(here->plan, stage);
    return stage;
}

void node_collect(const node *here, int index, int stage)
{
    if (here->subgroups.flat)
        node_await(here, index, stage);
}

void node_sync(node *here)
{
    int stage = node_publish(here);
    for (int i = 0; i < here->size; i++)
        node_collect(here, i, stage);
}

void node_tell_leaders(node *here)
{
    if (here->levels.leaders == 1)
        node_fan_in(here);
    else
        node_sync(here);
}

void node_hear_leaders(node *here)
{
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
