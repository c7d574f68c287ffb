#include "algorithms/patterns/tree.h"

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

/* Returns where the subtree's result lies. Children of one level are received together. */
static span reduce_children(builder *plan, const tree *mine, span input, span output)
{
    if (mine->children == 0)
        return input;
    int together = fewer(mine->radix - 1, mine->children);
    span room = plan_scratch(plan, (size_t)together * input.bytes);
    blocks incoming = blocks_regular(room.at, together, input.bytes);
    span sum = output.at.space == SPACE_NONE ? plan_scratch(plan, input.bytes) : output;
    for (int first = 0; first < mine->children; first += together) {
        int count = fewer(together, mine->children - first);
        for (int i = 0; i < count; i++)
            plan_receive(plan, block(&incoming, i), tree_child(mine, first + i).rank);
        plan_wait(plan);
        for (int i = 0; i < count; i++, input = sum)
            plan_reduce(plan, sum, input, block(&incoming, i));
    }
    return sum;
}

void reduce_by_tree(builder *plan, const call *call, span input, span output)
{
    /* Only the tree under member 0 combines in rank order. */
    group all = call->group;
    int top = call->work.commutative ? call->root : 0;
    tree mine = tree_of(all, top, radix_of(&call->configuration, all.size));
    span sum = reduce_children(plan, &mine, input, output);
    if (mine.parent != NOBODY)
        plan_send(plan, sum, mine.parent);
    else if (top != call->root)
        plan_send(plan, sum, member(all, call->root));
    else
        plan_copy(plan, output, sum);
    plan_wait(plan);
    if (all.me == call->root && top != call->root)
        plan_receive(plan, output, member(all, top));
    plan_wait(plan);
}

/* Where a child's blocks pass through this rank. The root has all blocks, and no window of its own.
 */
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
