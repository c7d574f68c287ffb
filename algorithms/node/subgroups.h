/* Builds the tree over a node's ranks, for node.h. Ranks that share a last-level cache form a
 * *subgroup*. The leaders of those subgroups form the next *tier* within each NUMA domain, then
 * each package, and then the node. A subgroup that would be too large is split, which adds a tier.
 * Each rank computes its own path through the same tree, in memory that lasts until the plan is
 * written. */
#ifndef ALGORITHMS_NODE_SUBGROUPS_H
#define ALGORITHMS_NODE_SUBGROUPS_H

#include "algorithms/call/peers.h"
#include "algorithms/call/sums.h"
#include "algorithms/plan/builder.h"
#include "topology/layout.h"

/* The most ranks in a subgroup, which may all poll each other. Each tier costs crowded ranks a
 * context switch, so their subgroups are larger. */
enum { FLAT_LIMIT = 16, CROWDED_FLAT_LIMIT = 32 };

/* Members are indices into the list of ranks that subgroups_of was given. */
typedef struct subgroup {
    const int *members;
    const int *starts; /* members[i] stands for order[starts[i]] to order[starts[i + 1] - 1] */
    int count, leader;
    int own; /* the index in `members` of me, or of the leader that stands for me */
} subgroup;

typedef struct subgroups {
    const int *order; /* all members, ordered so that those below any leader are adjacent */
    subgroup *path;   /* from my innermost subgroup up to the top */
    int depth;
    /* I am a member of the path's first `count` subgroups, and lead all of those but the last. The
     * first leader leads that one too. */
    int count;
    subgroup inner_leaders; /* the leaders of all innermost subgroups */
} subgroups;

/* Builds the tree as member `me` sees it. `first_leader` leads every subgroup that it is in. With
 * keep_order, the members are not sorted by their caches. */
subgroups subgroups_of(builder *plan, const layout *team, const int *ranks, int size, int me,
                       int first_leader, bool keep_order);
/* Returns an upper limit for the depth of the tree on any node of the team. */
int subgroups_most_tiers(const layout *team);

static inline int subgroup_limit(const layout *team)
{
    return team->crowded ? CROWDED_FLAT_LIMIT : FLAT_LIMIT;
}

/* Returns the most partial sums that a subgroup's leader may write: one for each subtree below it,
 * and so at most two of each size. */
static inline size_t most_posted_sums(const layout *team, const partition *parts, sum_order order)
{
    return order != ANY_ORDER && subgroups_most_tiers(team) > 1
               ? 2 * (size_t)rounds_to_reach(parts->largest + 1, 2)
               : 1;
}

/* Whether a bcast goes from the first leader straight to the leaders of all innermost subgroups.
 * That suits short data, since the readers of one signal do not wait for each other. Longer data
 * would saturate the link of the first leader's cache. */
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

/* Whether there are so many slices that the members of a subgroup share the work of fetching
 * them. */
static inline bool slices_are_collected_in_tiers(const layout *team, int slices)
{
    return slices > 2 * FLAT_LIMIT && !team->crowded;
}

#endif
