#include "algorithms/ports/holding.h"

#include <stdlib.h>
#include <string.h>

const sum_tree *holding_tree(const node *here)
{
    const workload *work = &here->call->work;
    const partition *nodes = here->levels.parts;
    sum_tree *tree = builder_array(here->plan, 1, sizeof *tree);
    *tree = work->order == RANK_ORDER || collective_scans(work->collective)
                ? (sum_tree){work->ranks, nodes->starts}
                : (sum_tree){nodes->count};
    tree->is_free = work->order == ANY_ORDER;
    return tree;
}

void holding_add(builder *plan, holding *to, sums single)
{
    if (to->count == to->room) {
        sums *grown = builder_array(plan, (size_t)(to->room = 2 * to->room + 4), sizeof *grown);
        if (to->count)
            memcpy(grown, to->parts, (size_t)to->count * sizeof *grown);
        to->parts = grown;
    }
    to->parts[to->count++] = single;
}

void holding_add_all(builder *plan, holding *to, const holding *more)
{
    for (int i = 0; i < more->count; i++)
        holding_add(plan, to, more->parts[i]);
}

static void add_stretch(builder *plan, holding *to, sums stretch)
{
    for (; stretch.first < stretch.end; stretch = sums_after_first(stretch)) {
        sums single = stretch;
        single.end = sums_after_first(stretch).first;
        holding_add(plan, to, single);
    }
}

holding holding_of(const node *here, const sum_tree *tree, node_range nodes, size_t bytes)
{
    const partition *parts = here->levels.parts;
    span data = {NO_SPAN.at, bytes};
    holding held = {0};
    if (!ports_sum_scattered_ranks(&here->call->work, parts)) {
        add_stretch(here->plan, &held, sums_of_members(tree, nodes.first, nodes.end, data));
        return held;
    }
    for (int first = 0, end; first < tree->leaves; first = end + 1) {
        for (end = first; end < tree->leaves && parts->part_of[end] >= nodes.first &&
                          parts->part_of[end] < nodes.end;)
            end++;
        add_stretch(here->plan, &held, (sums){tree, first, end, data});
    }
    return held;
}

size_t holding_bytes(const holding *held)
{
    return (size_t)held->count * held->parts->data.bytes;
}

span holding_place(holding *held, span room)
{
    for (int i = 0; i < held->count; i++) {
        span *data = &held->parts[i].data;
        *data = span_part(room, (size_t)i * data->bytes, data->bytes);
    }
    return room;
}

static int compare_leaves(const void *one, const void *other)
{
    return ((const sums *)one)->first - ((const sums *)other)->first;
}

void holding_sort(holding *parts)
{
    qsort(parts->parts, (size_t)parts->count, sizeof *parts->parts, compare_leaves);
}

void holding_merge(builder *plan, const holding *result, holding *parts)
{
    holding_sort(parts);
    for (int i = 0, first = 0, end = 0; i < result->count; i++, first = end) {
        while (end < parts->count && parts->parts[end].end <= result->parts[i].end)
            end++;
        sums_merge(plan, result->parts[i], parts->parts + first, end - first);
    }
}
