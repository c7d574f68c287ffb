#include "algorithms/verifier/orders.h"

/* Returns the balanced sum of the leaves. Its left half has the largest power of two that is less
 * than `count`. */
static const term *balanced(terms *all, const term *const *leaves, int count)
{
    int left = 1;
    while (2 * left < count)
        left *= 2;
    return count == 1 ? *leaves
                      : terms_combine(all, balanced(all, leaves, left),
                                      balanced(all, leaves + left, count - left));
}

static const term *const *inputs_from(const terms *all, int rank)
{
    return (const term *const *)all->of_rank + rank;
}

/* The largest subtrees before the rank, added from left to right. */
static const term *prefix_of(terms *all, int rank)
{
    int last = rank & (rank - 1);
    const term *subtree = balanced(all, inputs_from(all, last), rank - last);
    return last ? terms_combine(all, prefix_of(all, last), subtree) : subtree;
}

static const term *sum_of_node(terms *all, const workload *work, const int *members, int count)
{
    const layout *team = work->resources.layout;
    int *ranks = arena_take(all->memory, (size_t)count, sizeof *ranks), caches = 0;
    for (int i = 0; i < count; i++) {
        int place = i;
        for (; place > 0 && team->split_nodes && work->commutative &&
               locality_compare(layout_locality(team, ranks[place - 1]),
                                layout_locality(team, members[i])) > 0;
             place--)
            ranks[place] = ranks[place - 1];
        ranks[place] = members[i];
    }
    const term **leaves = arena_take(all->memory, (size_t)count, sizeof(term *));
    for (int first = 0, end = 1; end <= count; end++) {
        leaves[end - 1] = all->of_rank[ranks[end - 1]];
        if (end == count || (team->split_nodes &&
                             locality_distance(layout_locality(team, ranks[first]),
                                               layout_locality(team, ranks[end])) != SAME_CACHE)) {
            leaves[caches++] = balanced(all, leaves + first, end - first);
            first = end;
        }
    }
    return balanced(all, leaves, caches);
}

const term *promised_sum(terms *all, const workload *work, int rank)
{
    if (collective_scans(work->collective) && rank == 0)
        return all->of_rank[0];
    if (collective_scans(work->collective))
        return work->collective == EXSCAN
                   ? prefix_of(all, rank)
                   : terms_combine(all, prefix_of(all, rank), all->of_rank[rank]);
    if (work->order == RANK_ORDER)
        return balanced(all, inputs_from(all, 0), work->ranks);
    const layout *team = work->resources.layout;
    const partition *nodes = work->commutative ? &team->nodes : &team->runs;
    const term **totals = arena_take(all->memory, (size_t)nodes->count, sizeof(term *));
    for (int node = 0; node < nodes->count; node++)
        totals[node] = sum_of_node(all, work, part_members(nodes, node), part_size(nodes, node));
    return balanced(all, totals, nodes->count);
}
