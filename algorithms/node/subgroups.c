#include "algorithms/node/subgroups.h"

#include "algorithms/node/levels.h"

#include <stdlib.h>

typedef enum tie { SAME_CACHE, SAME_PACKAGE, SAME_NODE } tie;
enum { MOST_TIERS = 32 }; /* a tier that keeps to a tie at least halves some subgroup's members */

typedef struct member_list {
    const layout *team;
    const int *ranks;
} member_list;

static const locality *locality_of(const member_list *all, int index)
{
    return layout_locality(all->team, all->ranks[index]);
}

static int by_domain(const void *left, const void *right, void *context)
{
    int i = *(const int *)left, j = *(const int *)right;
    const locality *a = locality_of(context, i), *b = locality_of(context, j);
    return a->package != b->package ? a->package - b->package
           : a->cache != b->cache   ? a->cache - b->cache
                                    : i - j;
}

static bool tied(const member_list *all, tie level, int i, int j)
{
    const locality *a = locality_of(all, i), *b = locality_of(all, j);
    return level == SAME_NODE ||
           (a->package == b->package && (level == SAME_PACKAGE || a->cache == b->cache));
}

static tie closest_tie(const member_list *all, const int *members, int count)
{
    for (tie level = SAME_CACHE; level < SAME_NODE; level++)
        for (int i = 1; i < count; i++)
            if (tied(all, level, members[i - 1], members[i]))
                return level;
    return SAME_NODE;
}

static bool holds(subgroup round, int index)
{
    for (int i = 0; i < round.count; i++)
        if (round.members[i] == index)
            return true;
    return false;
}

/* The subgroup at the start of the list: tied members, in equal parts where they are too many. */
static subgroup first_subgroup(const member_list *all, tie level, const int *members, int count,
                               int first_leader)
{
    size_t limit = all->team->crowded ? CROWDED_FLAT_LIMIT : FLAT_LIMIT, together = 1;
    while (together < (size_t)count && tied(all, level, members[0], members[together]))
        together++;
    subgroup round = {members, (int)divide_up(together, divide_up(together, limit)), members[0]};
    if (holds(round, first_leader))
        round.leader = first_leader;
    return round;
}

subgroups subgroups_of(builder *plan, const layout *team, const int *ranks, int size, int me,
                       int first_leader, bool keep_order)
{
    member_list all = {team, ranks};
    subgroups tree = {.mine =
                          builder_array(plan, (size_t)fewer(size, MOST_TIERS), sizeof(subgroup)),
                      .flat = true};
    int *members = builder_array(plan, (size_t)size, sizeof *members);
    for (int i = 0; i < size; i++)
        members[i] = i;
    if (team->split_nodes && !keep_order)
        qsort_r(members, (size_t)size, sizeof *members, by_domain, &all);

    for (int count = size; count > 1;) {
        tie level = closest_tie(&all, members, count);
        int *leaders = builder_array(plan, (size_t)count, sizeof *leaders), led = 0;
        for (int first = 0; first < count;) {
            subgroup round =
                first_subgroup(&all, level, members + first, count - first, first_leader);
            if (holds(round, me))
                tree.mine[tree.count++] = round;
            leaders[led++] = round.leader;
            first += round.count;
        }
        if (count == size) {
            tree.inner_leaders = (subgroup){leaders, led, first_leader};
            tree.flat = led == 1;
        }
        members = leaders;
        count = led;
    }
    return tree;
}
