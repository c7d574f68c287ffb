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
