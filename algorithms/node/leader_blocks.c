#include "algorithms/node/leader_blocks.h"

int node_rank_after_leader(const node *here, int part, int places)
{
    const partition *parts = here->levels.parts;
    return part_members(parts,
                        part)[(node_first_leader_of(here, part) + places) % part_size(parts, part)];
}

leader_blocks leader_blocks_of(const node *here, const blocks *shape, size_t offset)
{
    const partition *parts = here->levels.parts;
    int leaders = here->levels.leaders;
    size_t *used = builder_array(here->plan, (size_t)leaders, sizeof *used);
    size_t *sums = builder_array(here->plan, (size_t)parts->count + 1, sizeof *sums);
    leader_blocks held = {
        builder_array(here->plan, (size_t)shape->count, sizeof(span)),
        builder_array(here->plan, (size_t)shape->count, sizeof(int)),
        blocks_of_sums(span_part(node_slot(here, here->me), offset, 0).at, sums, parts->count)};
    for (int part = 0; part < parts->count; part++) {
        for (int i = 0; i < part_size(parts, part); i++) {
            int rank = node_rank_after_leader(here, part, i), leader = i % leaders;
            held.leader[rank] = leader;
            held.of_rank[rank] = span_part(node_slot(here, node_leader(here, leader)),
                                           offset + used[leader], block(shape, rank).bytes);
            used[leader] += held.of_rank[rank].bytes;
        }
        sums[part + 1] = used[more(here->leader, 0)];
    }
    return held;
}

static size_t ranks_served(const node *here, int part, int leader)
{
    return divide_up((size_t)(part_size(here->levels.parts, part) - leader),
                     (size_t)here->levels.leaders);
}

blocks leader_blocks_by_node(const node *here, size_t block_bytes)
{
    int parts = here->levels.parts->count;
    int my_leader = node_after(here, -here->first_leader) % here->levels.leaders;
    size_t *sums = builder_array(here->plan, (size_t)parts + 1, sizeof *sums);
    for (int part = 0; part < parts; part++)
        sums[part + 1] = sums[part] + ranks_served(here, part, my_leader) * block_bytes;
    return blocks_of_sums(node_slot(here, node_leader(here, my_leader)).at, sums, parts);
}

span leader_block_of(const node *here, const blocks *by_node, int index, size_t block_bytes)
{
    int position = (index - here->first_leader + here->size) % here->size / here->levels.leaders;
    return span_part(block(by_node, here->index), (size_t)position * block_bytes, block_bytes);
}
