#include "algorithms/node/gathering.h"

/* Returns where a member writes what it has gathered: in its note if that fits, or else in its
 * slot. */
static span posting_of(const node *here, int index, size_t bytes)
{
    span room = span_head(node_slot(here, index), bytes);
    if (bytes <= NOTE_BYTES)
        room.at.space = SPACE_NOTE;
    return room;
}

static void gather_directly(node *here, span input, const span *targets)
{
    int stage = node_next_stage(here), leaders = here->levels.leaders;
    if (here->leader == NOBODY) {
        int after_first = node_after(here, -here->first_leader);
        plan_copy(here->plan, posting_of(here, here->me, input.bytes), input);
        node_signal_to(here, node_leader(here, after_first % leaders), stage);
        return;
    }
    plan_copy(here->plan, targets[here->me], input);
    for (int places = leaders; here->leader + places < here->size; places += leaders) {
        int other = node_after(here, places);
        node_await(here, other, stage);
        plan_copy(here->plan, targets[other], posting_of(here, other, targets[other].bytes));
    }
}

/* Each member writes the blocks of all members below it, in the tree's order, for its parent to
 * read. */
static void gather_up_the_tree(node *here, span input, const span *targets)
{
    const subgroups *tree = node_tree(here);
    int stage = node_next_stage(here), parent = node_parent(here);
    size_t *sums = builder_array(here->plan, (size_t)here->size + 1, sizeof *sums);
    span *into = builder_array(here->plan, (size_t)here->size, sizeof *into);
    for (int i = 0; i < here->size; i++) {
        sums[i + 1] = sums[i] + targets[tree->order[i]].bytes;
        into[i] = targets[i];
    }
    if (parent != NOBODY) {
        const subgroup *last = &tree->path[tree->count - 1];
        int first = last->starts[last->own], end = last->starts[last->own + 1];
        span posting = posting_of(here, here->me, sums[end] - sums[first]);
        for (int i = first; i < end; i++)
            into[tree->order[i]] = span_part(posting, sums[i] - sums[first], sums[i + 1] - sums[i]);
    }
    plan_copy(here->plan, into[here->me], span_head(input, into[here->me].bytes));
    for (const subgroup *round = tree->path; round < tree->path + tree->count; round++) {
        for (int child = 0; round->leader == here->me && child < round->count; child++) {
            if (child == round->own)
                continue;
            int first = round->starts[child], end = round->starts[child + 1];
            span posting = posting_of(here, round->members[child], sums[end] - sums[first]);
            node_await(here, round->members[child], stage);
            for (int i = first; i < end; i++)
                plan_copy(here->plan, into[tree->order[i]],
                          span_part(posting, sums[i] - sums[first], sums[i + 1] - sums[i]));
        }
    }
    if (parent != NOBODY)
        node_signal_to(here, parent, stage);
}

void node_gather(node *here, span input, const span *targets)
{
    if (here->levels.leaders == 1)
        gather_up_the_tree(here, input, targets);
    else
        gather_directly(here, input, targets);
}
