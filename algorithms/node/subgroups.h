/* The tree over a node's ranks. Ranks that share a last-level cache form a subgroup, the leaders of
 * those in one NUMA domain the next, then those in one package, then the rest. A subgroup that
 * would be too large is cut up, which adds a tier. */
#ifndef ALGORITHMS_NODE_SUBGROUPS_H
#define ALGORITHMS_NODE_SUBGROUPS_H

#include "algorithms/call/peers.h"
#include "algorithms/call/sums.h"
#include "algorithms/plan/builder.h"
#include "topology/layout.h"

/* More ranks than this do not all watch each other. Crowded ranks pay for each tier with a turn on
 * a core, so their subgroups are larger. */
enum { FLAT_LIMIT = 16, CROWDED_FLAT_LIMIT = 32 };

/* Members are counted as in the list that subgroups_of was given. */
typedef struct subgroup {
    const int *members;
    const int *starts; /* members[i] stands for order[starts[i]] to order[starts[i + 1] - 1] */
    int count, leader;
    int own; /* which of the members I am, or stands for me */
} subgroup;

typedef struct subgroups {
    const int *order; /* all members, so that those below any leader follow each other */
    subgroup *path;   /* from my innermost subgroup up to the top */
    int depth;
    /* I am a member of the path's first `count` subgroups, and lead all of those but the last. The
     * first leader leads that one too. */
    int count;
    subgroup inner_leaders; /* the leaders of all innermost subgroups */
} subgroups;

/* The first leader leads each subgroup that it is in. With keep_order, the order is the list's. */
subgroups subgroups_of(builder *plan, const layout *team, const int *ranks, int size, int me,
                       int first_leader, bool keep_order);
/* No node of the team has a deeper tree. */
int subgroups_most_tiers(const layout *team);

static inline int subgroup_limit(const layout *team)
{
    return team->crowded ? CROWDED_FLAT_LIMIT : FLAT_LIMIT;
}

/* A subgroup's leader posts a partial sum for each subtree below it: at most two of each size. */
static inline size_t most_posted_sums(const layout *team, const partition *parts, sum_order order)
{
    return order != ANY_ORDER && subgroups_most_tiers(team) > 1
               ? 2 * (size_t)rounds_to_reach(parts->largest + 1, 2)
               : 1;
}

/* Readers of one signal do not wait for each other, so short data goes from the first leader
 * straight to the leaders of all innermost subgroups. Longer data would fill its cache's link. */
static inline bool bcast_skips_tiers(size_t bytes, int inner_leaders)
{
    return inner_leaders <= 2 * FLAT_LIMIT && bytes <= 8 * KIB;
}

/* Whether each innermost subgroup sums its inputs first. That pays where a leader would otherwise
 * read all members' slices across caches, or only a cache line or two from each of many. */
static inline bool slices_are_summed_in_subgroups(const layout *team, int depth, int members,
                                                  size_t bytes)
{
    return (team->split_nodes && depth > 1) ||
           (members > 2 * FLAT_LIMIT && bytes < 8 * CACHE_LINE * (size_t)members);
}

/* With so many slices, the members of a subgroup share the fetching of them. */
static inline bool slices_are_collected_in_tiers(const layout *team, int slices)
{
    return slices > 2 * FLAT_LIMIT && !team->crowded;
}

#endif
