#include "algorithms/node/cargo.h"

int cargo_rank(const node *here, int part, int after_head)
{
    const partition *parts = here->levels.parts;
    return part_members(parts,
                        part)[(node_head_of(here, part) + after_head) % part_size(parts, part)];
}

cargo cargo_of(const node *here, const blocks *shape, size_t offset)
{
    const partition *parts = here->levels.parts;
    int carriers = here->levels.carriers;
    size_t *used = draft_array(here->plan, (size_t)carriers, sizeof *used);
    size_t *sums = draft_array(here->plan, (size_t)parts->count + 1, sizeof *sums);
    cargo load = {
        draft_array(here->plan, (size_t)shape->count, sizeof(span)),
        draft_array(here->plan, (size_t)shape->count, sizeof(int)),
        blocks_of_sums(span_part(node_slot(here, here->me), offset, 0).at, sums, parts->count)};
    for (int part = 0; part < parts->count; part++) {
        for (int i = 0; i < part_size(parts, part); i++) {
            int rank = cargo_rank(here, part, i), carrier = i % carriers;
            load.carrier[rank] = carrier;
            load.of_rank[rank] = span_part(node_slot(here, node_carrier(here, carrier)),
                                           offset + used[carrier], block(shape, rank).bytes);
            used[carrier] += load.of_rank[rank].bytes;
        }
        sums[part + 1] = used[more(here->carrier, 0)];
    }
    return load;
}

static size_t ranks_served(const node *here, int part, int carrier)
{
    return divide_up((size_t)(part_size(here->levels.parts, part) - carrier),
                     (size_t)here->levels.carriers);
}

blocks cargo_by_node(const node *here, size_t block_bytes, span *own)
{
    int parts = here->levels.parts->count,
        after_head = (here->me - here->head + here->size) % here->size;
    int my_carrier = after_head % here->levels.carriers;
    size_t *sums = draft_array(here->plan, (size_t)parts + 1, sizeof *sums);
    for (int part = 0; part < parts; part++)
        sums[part + 1] = sums[part] + ranks_served(here, part, my_carrier) * block_bytes;
    *own = span_part(node_slot(here, node_carrier(here, my_carrier)),
                     sums[here->index] + (size_t)(after_head / here->levels.carriers) * block_bytes,
                     block_bytes);
    return blocks_of_sums(node_slot(here, here->me).at, sums, parts);
}
