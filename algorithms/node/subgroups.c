#include "algorithms/node/subgroups.h"

#include "algorithms/call/peers.h"

#include <stdlib.h>

typedef struct member_list {
    const layout *team;
    const int *ranks;
} member_list;

/* The members that are left at some height of the tree. */
typedef struct tier {
    int *members, *starts;
    int count;
    int own; /* the index of the member that stands for me */
} tier;

static const locality *locality_of(const member_list *all, int index)
{
    return layout_locality(all->team, all->ranks[index]);
}

static int by_domain(const void *left, const void *right, void *context)
{
    int i = *(const int *)left, j = *(const int *)right;
    int order = locality_compare(locality_of(context, i), locality_of(context, j));
    return order ? order : i - j;
}

/* Returns how many consecutive members, from `first` on, lie within this distance of `first`. */
static int neighbours(const member_list *all, const tier *below, int first, distance within)
{
    if (within == SAME_NODE)
        return below->count - first;
    const locality *start = locality_of(all, below->members[first]);
    int end = first + 1;
    while (end < below->count &&
           locality_distance(start, locality_of(all, below->members[end])) <= within)
        end++;
    return end - first;
}

static bool any_are_neighbours(const member_list *all, const tier *below, distance within)
{
    for (int first = 0; first < below->count; first++)
        if (neighbours(all, below, first, within) > 1)
            return true;
    return false;
}

static tier tier_with_room(builder *plan, int count)
{
    int *memory = builder_array(plan, 2 * (size_t)count + 1, sizeof *memory);
    return (tier){memory, memory + count};
}

/* Forms the subgroups of one tier, stores this rank's in *mine, and returns their leaders. */
static tier climb(builder *plan, const member_list *all, const tier *below, distance within,
                  int first_leader, subgroup *mine)
{
    int together = 0;
    tier above = tier_with_room(plan, below->count);
    for (int first = 0, count; first < below->count; first += count) {
        if (!together)
            together = neighbours(all, below, first, within);
        /* The limit is a power of two, so each subgroup is a subtree of the sums' order. */
        count = fewer(together, subgroup_limit(all->team));
        together -= count;
        subgroup round = {below->members + first, below->starts + first, count,
                          below->members[first], below->own - first};
        for (int i = 0; i < count; i++)
            if (round.members[i] == first_leader)
                round.leader = first_leader;
        if (round.own >= 0 && round.own < count) {
            *mine = round;
            above.own = above.count;
        }
        above.starts[above.count] = below->starts[first];
        above.members[above.count++] = round.leader;
    }
    above.starts[above.count] = below->starts[below->count];
    return above;
}

int subgroups_most_tiers(const layout *team)
{
    return (team->split_nodes ? DISTANCES : 1) *
           rounds_to_reach(team->nodes.largest, subgroup_limit(team));
}

subgroups subgroups_of(builder *plan, const layout *team, const int *ranks, int size, int me,
                       int first_leader, bool keep_order)
{
    member_list all = {team, ranks};
    tier now = tier_with_room(plan, size);
    for (; now.count < size; now.count++) {
        now.members[now.count] = now.count;
        now.starts[now.count + 1] = now.count + 1;
    }
    if (team->split_nodes && !keep_order)
        qsort_r(now.members, (size_t)size, sizeof(int), by_domain, &all);
    while (now.members[now.own] != me)
        now.own++;

    subgroups tree = {
        .order = now.members,
        .path = builder_array(plan, (size_t)subgroups_most_tiers(team), sizeof(subgroup))};
    for (distance within = team->split_nodes ? SAME_CACHE : SAME_NODE; within < DISTANCES;
         within++) {
        while (any_are_neighbours(&all, &now, within)) {
            tree.count += now.members[now.own] == me;
            now = climb(plan, &all, &now, within, first_leader, &tree.path[tree.depth]);
            if (tree.depth++ == 0)
                tree.inner_leaders =
                    (subgroup){now.members, now.starts, now.count, first_leader, now.own};
        }
    }
    return tree;
}
