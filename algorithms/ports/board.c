#include "algorithms/ports/board.h"

board board_of(const node *here, const blocks *sizes)
{
    const partition *nodes = here->levels.parts;
    size_t *starts = builder_array(here->plan, (size_t)sizes->count + 1, sizeof *starts);
    for (int i = 0; i < sizes->count; i++)
        starts[i + 1] = starts[i] + block(sizes, nodes->members[i]).bytes;
    return (board){nodes, starts, {0, nodes->count}};
}

size_t board_bytes(const board *all, node_range nodes)
{
    return all->starts[all->nodes->starts[nodes.end]] -
           all->starts[all->nodes->starts[nodes.first]];
}

board board_at(const board *sizes, node_range nodes, span room)
{
    return (board){sizes->nodes, sizes->starts, nodes, room};
}

static span between(const board *all, int first, int end)
{
    return span_part(all->room,
                     all->starts[first] - all->starts[all->nodes->starts[all->range.first]],
                     all->starts[end] - all->starts[first]);
}

span board_part(const board *all, node_range nodes)
{
    return between(all, all->nodes->starts[nodes.first], all->nodes->starts[nodes.end]);
}

span board_block(const board *all, int node_index, int member)
{
    int place = all->nodes->starts[node_index] + member;
    return between(all, place, place + 1);
}

void board_fill(builder *plan, const board *all, const blocks *by_rank)
{
    for (int i = all->nodes->starts[all->range.first]; i < all->nodes->starts[all->range.end]; i++)
        plan_copy(plan, between(all, i, i + 1), block(by_rank, all->nodes->members[i]));
}

void board_drain(builder *plan, const board *all, const blocks *by_rank)
{
    for (int i = all->nodes->starts[all->range.first]; i < all->nodes->starts[all->range.end]; i++)
        plan_copy(plan, block(by_rank, all->nodes->members[i]), between(all, i, i + 1));
}
