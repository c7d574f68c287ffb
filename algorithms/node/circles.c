#include "algorithms/node/circles.h"

#include "algorithms/node/levels.h"

#include <stdlib.h>

typedef enum tie { SAME_CACHE, SAME_PACKAGE, SAME_NODE } tie;
enum { MOST_TIERS = 32 }; /* a tier that keeps to a tie at least halves some circle's members */

typedef struct roster {
    const layout *team;
    const int *ranks;
} roster;

static const seat *seat_of(const roster *all, int index)
{
    return layout_seat(all->team, all->ranks[index]);
}

static int by_domain(const void *left, const void *right, void *context)
{
    int i = *(const int *)left, j = *(const int *)right;
    const seat *a = seat_of(context, i), *b = seat_of(context, j);
    return a->package != b->package ? a->package - b->package
           : a->cache != b->cache   ? a->cache - b->cache
                                    : i - j;
}

static bool tied(const roster *all, tie level, int i, int j)
{
    const seat *a = seat_of(all, i), *b = seat_of(all, j);
    return level == SAME_NODE ||
           (a->package == b->package && (level == SAME_PACKAGE || a->cache == b->cache));
}

static tie closest_tie(const roster *all, const int *members, int count)
{
    for (tie level = SAME_CACHE; level < SAME_NODE; level++)
        for (int i = 1; i < count; i++)
            if (tied(all, level, members[i - 1], members[i]))
                return level;
    return SAME_NODE;
}

static bool holds(circle round, int index)
{
    for (int i = 0; i < round.count; i++)
        if (round.members[i] == index)
            return true;
    return false;
}

/* The circle at the start of the list: tied members, in equal parts where they are too many. */
static circle first_circle(const roster *all, tie level, const int *members, int count, int head)
{
    size_t limit = all->team->crowded ? CROWDED_FLAT_LIMIT : FLAT_LIMIT, together = 1;
    while (together < (size_t)count && tied(all, level, members[0], members[together]))
        together++;
    circle round = {members, (int)divide_up(together, divide_up(together, limit)), members[0]};
    if (holds(round, head))
        round.leader = head;
    return round;
}

circles circles_of(draft *plan, const layout *team, const int *ranks, int size, int me, int head,
                   bool keep_order)
{
    roster all = {team, ranks};
    circles tree = {.mine = draft_array(plan, (size_t)fewer(size, MOST_TIERS), sizeof(circle)),
                    .flat = true};
    int *members = draft_array(plan, (size_t)size, sizeof *members);
    for (int i = 0; i < size; i++)
        members[i] = i;
    if (team->split_nodes && !keep_order)
        qsort_r(members, (size_t)size, sizeof *members, by_domain, &all);

    for (int count = size; count > 1;) {
        tie level = closest_tie(&all, members, count);
        int *leaders = draft_array(plan, (size_t)count, sizeof *leaders), led = 0;
        for (int first = 0; first < count;) {
            circle round = first_circle(&all, level, members + first, count - first, head);
            if (holds(round, me))
                tree.mine[tree.count++] = round;
            leaders[led++] = round.leader;
            first += round.count;
        }
        if (count == size) {
            tree.inner_leaders = (circle){leaders, led, head};
            tree.flat = led == 1;
        }
        members = leaders;
        count = led;
    }
    return tree;
}
