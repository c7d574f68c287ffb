#include "algorithms/patterns/tree.h"

#include <math.h>

tree tree_for(const call *call)
{
    return tree_of(call->group, call->root, radix_of(&call->configuration, call->group.size));
}

void bcast_by_tree(builder *plan, const call *call, span data)
{
    tree mine = tree_for(call);
    if (mine.parent != NOBODY)
        plan_receive(plan, data, mine.parent);
    plan_wait(plan);
    for (int i = 0; i < mine.children; i++)
        plan_send(plan, data, tree_child_by_size(&mine, i).rank);
}

/* Returns the member that sums a range of members: the root if it is among them, or else the
 * first. */
static int collector_of(const call *call, int first, int64_t width)
{
    return call->root >= first && call->root - first < width ? call->root : first;
}

/* Subtrees begin at multiples of their size wherever the root is, which keeps the order of sums. */
void reduce_by_tree(builder *plan, const call *call, sums mine, span output)
{
    group all = call->group;
    int radix = radix_of(&call->configuration, all.size);
    span input = mine.data;
    sums *parts = builder_array(plan, (size_t)radix, sizeof *parts);
    span room = NO_SPAN;
    for (int64_t width = 1; width < all.size; width *= radix) {
        int first = (int)(all.me - all.me % (width * radix)), count = 0, others = 0,
            collector = collector_of(call, first, width * radix);
        if (collector != all.me) {
            sums_send(plan, mine, member(all, collector));
            break;
        }
        if (first + width >= all.size)
            continue;
        if (room.at.space == SPACE_NONE)
            room = plan_scratch(plan, (size_t)(radix - 1) * input.bytes);
        if (output.at.space == SPACE_NONE)
            output = plan_scratch(plan, input.bytes);
        for (int64_t start = first; count < radix && start < all.size; start += width, count++) {
            int child = collector_of(call, (int)start, width),
                end = (int)smaller((size_t)(start + width), (size_t)all.size);
            parts[count] = mine;
            if (child == all.me)
                continue;
            span place = span_part(room, (size_t)others++ * input.bytes, input.bytes);
            parts[count] = sums_receive(plan, sums_of_members(mine.tree, (int)start, end, place),
                                        member(all, child));
        }
        plan_wait(plan);
        mine = sums_merged(plan, output, parts, count);
    }
    plan_wait(plan);
}

/* Returns the window through which a child's blocks pass on this rank. At the root, `held` is all
 * blocks in rank order; elsewhere it starts at this rank's own. */
static blocks passage(builder *plan, const tree *mine, const blocks *held, branch child)
{
    int first = mine->parent == NOBODY ? wrap(mine->group, mine->group.me + child.distance)
                                       : child.distance;
    return blocks_window(plan, held, first, child.reach);
}

static span whole(const blocks *window)
{
    return blocks_range(window, 0, window->count);
}

void gather_by_tree(builder *plan, const call *call, span own, const blocks *all)
{
    tree mine = tree_for(call);
    int me = call->group.me;
    if (mine.parent != NOBODY && mine.children == 0) {
        plan_send(plan, own, mine.parent);
        plan_wait(plan);
        return;
    }
    blocks held = mine.parent == NOBODY ? *all : blocks_window(plan, all, me, mine.reach);
    blocks *windows = builder_array(plan, (size_t)mine.children, sizeof *windows);
    for (int i = 0; i < mine.children; i++) {
        windows[i] = passage(plan, &mine, &held, tree_child(&mine, i));
        plan_receive(plan, whole(&windows[i]), tree_child(&mine, i).rank);
    }
    plan_copy(plan, block(&held, mine.parent == NOBODY ? me : 0), own);
    plan_wait(plan);
    if (mine.parent != NOBODY)
        plan_send(plan, whole(&held), mine.parent);
    for (int i = 0; mine.parent == NOBODY && i < mine.children; i++)
        window_drain(plan, &windows[i], all, me + tree_child(&mine, i).distance);
    plan_wait(plan);
}

void scatter_by_tree(builder *plan, const call *call, const blocks *all, span own)
{
    tree mine = tree_for(call);
    int me = call->group.me;
    if (mine.parent != NOBODY && mine.children == 0) {
        plan_receive(plan, own, mine.parent);
        plan_wait(plan);
        return;
    }
    blocks held = mine.parent == NOBODY ? *all : blocks_window(plan, all, me, mine.reach);
    if (mine.parent != NOBODY)
        plan_receive(plan, whole(&held), mine.parent);
    plan_wait(plan);
    for (int i = 0; i < mine.children; i++) {
        branch child = tree_child_by_size(&mine, i);
        blocks window = passage(plan, &mine, &held, child);
        if (mine.parent == NOBODY)
            window_fill(plan, &window, all, me + child.distance);
        plan_send(plan, whole(&window), child.rank);
    }
    plan_copy(plan, own, block(&held, mine.parent == NOBODY ? me : 0));
    plan_wait(plan);
}

cost tree_cost(int ranks, const configuration *how, double bytes)
{
    int radix = radix_of(how, ranks);
    return (cost){rounds_to_reach(ranks, radix),
                  tree_of(group_of_team(ranks, 0), 0, radix).children * bytes};
}

cost tree_cost_of_blocks(int ranks, const configuration *how, double bytes)
{
    return (cost){rounds_to_reach(ranks, radix_of(how, ranks)), (ranks - 1) * bytes};
}

/* The longest chain climbs to the top, passes all subtrees there, and comes down through all of
 * each level's. */
cost tree_scan_cost(const workload *work, const configuration *how)
{
    int radix = work->order == ANY_ORDER ? radix_of(how, work->ranks) : 2, longest = 0;
    for (int width = 1;
         width<work->ranks; width = width> work->ranks / radix ? work->ranks : width * radix)
        longest += (width > 1) + fewer(radix - 1, (work->ranks - 1) / width);
    double rounds = fewer(longest, work->ranks - 1);
    /* Ranks on that chain also send to others, one after another, which about doubles its bytes. */
    return (cost){rounds, fmin(2 * rounds, work->ranks - 1) * (double)work->bytes};
}
