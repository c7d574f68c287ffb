#include "algorithms/call/sums.h"

#include <limits.h>

static int first_leaf(const sum_tree *tree, int member)
{
    return tree->starts ? tree->starts[member] : tree->offset + member;
}

/* The height of the addition between a leaf and the one before it. Nothing joins the tree's ends.
 */
static int height_before(const sum_tree *tree, int leaf)
{
    if (leaf == 0 || leaf == tree->leaves)
        return INT_MAX;
    return tree->is_free ? 0 : tree->heights ? tree->heights[leaf] : __builtin_ctz((unsigned)leaf);
}

/* Returns the end of the largest subtree that begins at leaf `first` and ends by `limit`. */
static int subtree_end(const sum_tree *tree, int first, int limit)
{
    if (tree->is_free || (first == 0 && limit == tree->leaves))
        return limit;
    if (!tree->heights) {
        int size = first ? first & -first : 1 << 30;
        while (fewer(size, tree->leaves - first) > limit - first)
            size /= 2;
        return first + fewer(size, tree->leaves - first);
    }
    int end = first + 1;
    for (int leaf = end, inside = -1; leaf <= limit && inside < height_before(tree, first);
         leaf++) {
        end = height_before(tree, leaf) > inside ? leaf : end;
        inside = more(inside, height_before(tree, leaf));
    }
    return end;
}

sums sums_of_members(const sum_tree *tree, int first, int end, span data)
{
    return (sums){tree, first_leaf(tree, first), first_leaf(tree, end), data, data.bytes};
}

sums sums_after_first(sums held)
{
    held.first = subtree_end(held.tree, held.first, held.end);
    held.data.at.offset += (ptrdiff_t)held.stride;
    return held;
}

int sums_count(sums held)
{
    int count = 0;
    for (; held.first < held.end; held = sums_after_first(held))
        count++;
    return count;
}

size_t sums_bytes(sums held)
{
    return (size_t)sums_count(held) * held.data.bytes;
}

sums sums_part(sums held, size_t offset, size_t bytes)
{
    held.data = span_part(held.data, offset, bytes);
    return held;
}

sums sums_with_room(builder *plan, sums wanted)
{
    if (sums_count(wanted) > 1)
        wanted.data.at = plan_scratch(plan, sums_bytes(wanted)).at;
    wanted.stride = wanted.data.bytes;
    return wanted;
}

/* Returns the height of the addition before a summand. If any order is allowed, this still gives a
 * balanced tree, which the executor adds fastest. */
static int height_in_sum(const sum_tree *tree, int leaf, int summand)
{
    return tree->is_free && summand ? __builtin_ctz((unsigned)summand) : height_before(tree, leaf);
}

void sums_merge(builder *plan, sums result, const sums *parts, int count)
{
    size_t most = 0;
    for (int i = 0; i < count; i++)
        most += (size_t)sums_count(parts[i]);
    summand *summands = builder_array(plan, most, sizeof *summands);
    /* For each unfinished sum on the executor's stack, the height of the addition on its left. */
    int *heights = builder_array(plan, most, sizeof *heights);
    for (sums next = *parts; result.first < result.end; result = sums_after_first(result)) {
        int end = subtree_end(result.tree, result.first, result.end), taken = 0, depth = 0;
        for (int leaf = result.first; leaf < end; leaf = next.first, taken++) {
            if (next.first == next.end)
                next = *++parts;
            summands[taken] = (summand){next.data};
            heights[depth++] = height_in_sum(result.tree, leaf, taken);
            next = sums_after_first(next);
            int following =
                next.first == end ? INT_MAX : height_in_sum(result.tree, next.first, taken + 1);
            for (; depth > 1 && heights[depth - 1] <= following; depth--)
                summands[taken].additions++;
        }
        plan_sum(plan, result.data, summands, taken);
    }
}

sums sums_merged(builder *plan, span usual, const sums *parts, int count)
{
    sums result = {parts->tree, parts->first, parts[count - 1].end, {usual.at, parts->data.bytes}};
    result = sums_with_room(plan, result);
    sums_merge(plan, result, parts, count);
    return result;
}

void sums_send(builder *plan, sums held, int rank)
{
    if (held.stride != held.data.bytes && sums_count(held) > 1)
        held = sums_merged(plan, NO_SPAN, &held, 1);
    plan_send(plan, (span){held.data.at, sums_bytes(held)}, rank);
}

sums sums_receive(builder *plan, sums wanted, int rank)
{
    wanted = sums_with_room(plan, wanted);
    plan_receive(plan, (span){wanted.data.at, sums_bytes(wanted)}, rank);
    return wanted;
}
