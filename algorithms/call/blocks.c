#include "algorithms/call/blocks.h"

blocks blocks_regular(place base, int count, size_t size)
{
    return (blocks){.base = base, .count = count, .lap = count, .size = size};
}

blocks blocks_even(span vector, int count, size_t element)
{
    /* If the vector is long enough, cut at cache lines, so that no two ranks write the same
     * line. */
    bool by_lines = CACHE_LINE % element == 0 && vector.bytes % CACHE_LINE == 0 &&
                    vector.bytes / CACHE_LINE >= 8 * (size_t)count;
    size_t grain = by_lines ? CACHE_LINE : element, grains = vector.bytes / grain;
    blocks parts = blocks_regular(vector.at, count, grains / (size_t)count * grain);
    parts.longer = (int)(grains % (size_t)count);
    parts.grain = grain;
    return parts;
}

blocks blocks_of_sums(place base, const size_t *sums, int count)
{
    return (blocks){.base = base, .count = count, .lap = count, .sums = sums};
}

blocks blocks_of_extents(builder *plan, place base, const extent *extents, int count)
{
    size_t *sums = builder_array(plan, (size_t)count + 1, sizeof *sums);
    ptrdiff_t *offsets = builder_array(plan, (size_t)count, sizeof *offsets);
    blocks all = blocks_of_sums(base, sums, count);
    for (int i = 0; i < count; i++) {
        sums[i + 1] = sums[i] + extents[i].bytes;
        offsets[i] = extents[i].offset;
        if (extents[i].bytes && offsets[i] != (ptrdiff_t)sums[i])
            all.offsets = offsets;
    }
    return all;
}

static size_t sum_in_list(const blocks *all, int index)
{
    size_t laps = 0;
    if (index > all->lap) {
        laps = sum_in_list(all, all->lap);
        index -= all->lap;
    }
    return laps +
           (all->sums ? all->sums[index]
                      : (size_t)index * all->size + (size_t)fewer(index, all->longer) * all->grain);
}

static size_t bytes_before(const blocks *all, int index)
{
    return sum_in_list(all, all->first + index) - sum_in_list(all, all->first);
}

static bool follow_each_other(const blocks *all)
{
    return !all->stride && !all->offsets;
}

span blocks_range(const blocks *all, int first, int count)
{
    size_t before = bytes_before(all, first);
    span range = {all->base, bytes_before(all, first + count) - before};
    range.at.offset += all->offsets
                           ? all->offsets[first]
                           : (ptrdiff_t)(all->stride ? (size_t)first * all->stride : before);
    return range;
}

span block(const blocks *all, int index)
{
    return blocks_range(all, index, 1);
}

size_t blocks_total(const blocks *all)
{
    return bytes_before(all, all->count);
}

bool blocks_are_regular(const blocks *all)
{
    return !all->sums && !all->longer;
}

size_t blocks_longest(const blocks *all)
{
    size_t longest = all->size + (all->longer ? all->grain : 0);
    for (int i = 0; all->sums && i < all->count; i++)
        longest = larger(longest, block(all, i).bytes);
    return longest;
}

blocks blocks_at(const blocks *shape, place base)
{
    blocks moved = *shape;
    moved.base = base;
    moved.stride = 0;
    moved.offsets = NULL;
    return moved;
}

static blocks sizes_from(const blocks *shape, int first, int count)
{
    blocks part = blocks_at(shape, NO_SPAN.at);
    part.first = (shape->first + first) % shape->lap;
    part.count = count;
    return part;
}

blocks blocks_scratch(builder *plan, const blocks *shape, int first, int count)
{
    blocks room = sizes_from(shape, first, count);
    room.base = plan_scratch(plan, blocks_total(&room)).at;
    return room;
}

blocks blocks_window(builder *plan, const blocks *all, int first, int count)
{
    if (all->base.space == SPACE_NONE || first + count > all->count ||
        (count > 1 && !follow_each_other(all)))
        return blocks_scratch(plan, all, first, count);
    blocks window = sizes_from(all, first, count);
    window.base = block(all, first).at;
    return window;
}

blocks blocks_column(builder *plan, const blocks *all, size_t offset, size_t width)
{
    if (offset == 0 && width >= blocks_longest(all))
        return *all;
    if (blocks_are_regular(all)) {
        span first = span_part(block(all, 0), offset, width);
        blocks column = blocks_regular(first.at, all->count, first.bytes);
        column.stride = all->stride ? all->stride : all->size;
        return column;
    }
    extent *extents = builder_array(plan, (size_t)all->count, sizeof *extents);
    for (int i = 0; i < all->count; i++) {
        span part = span_part(block(all, i), offset, width);
        extents[i] = (extent){part.at.offset - all->base.offset, part.bytes};
    }
    return blocks_of_extents(plan, all->base, extents, all->count);
}

static void copy_window(builder *plan, const blocks *window, const blocks *all, int first,
                        bool fills)
{
    for (int i = 0, count; i < window->count; i += count) {
        int index = (first + i) % all->count;
        count = follow_each_other(all) ? fewer(window->count - i, all->count - index) : 1;
        span inside = blocks_range(window, i, count), outside = blocks_range(all, index, count);
        plan_copy(plan, fills ? inside : outside, fills ? outside : inside);
    }
}

void window_fill(builder *plan, const blocks *window, const blocks *all, int first)
{
    copy_window(plan, window, all, first, true);
}

void window_drain(builder *plan, const blocks *window, const blocks *all, int first)
{
    copy_window(plan, window, all, first, false);
}
