/* A *layout* describes how a team's ranks are placed on nodes, packages, NUMA domains and caches.
 * Every rank computes the same layout from the job's localities, without communication. The
 * builders, the cost model and the executor read it. It is read-only once the job has started, so
 * threads and teams may share it. It is reference-counted, and the localities must outlive it. */
#ifndef TOPOLOGY_LAYOUT_H
#define TOPOLOGY_LAYOUT_H

#include "topology/locality.h"

#include <stdatomic.h>

/* The team's ranks, cut into parts. Parts are numbered by their lowest rank. */
typedef struct partition {
    int count, smallest, largest;
    int *starts;  /* part i is members[starts[i]] to members[starts[i + 1] - 1] */
    int *members; /* ascending within a part */
    int *part_of; /* by rank */
} partition;

/* How the team's ranks are placed on the first node that has the most of them. The cost model
 * assumes that all nodes look like this one. */
typedef struct node_shape {
    int node; /* the node's index in layout.nodes */
    /* by distance: how many caches, domains, packages and nodes (1) hold ranks */
    int parts[DISTANCES];
    int cores; /* the cores that the ranks may use together, or 0 if unknown */
    /* The number of last-level caches. With sub-NUMA clusters it is less than parts[SAME_CACHE]. */
    int caches;
    size_t cache_bytes; /* the total size of those caches, or 0 if unknown */
} node_shape;

typedef struct layout {
    int size;
    partition nodes;
    /* Runs of consecutive ranks on one node, for operations that must keep rank order. */
    partition runs;
    int *job_ranks;
    int *local_index;           /* by rank: its index among the team's ranks on its node */
    const locality *localities; /* by rank in the job; not owned */
    bool crowded;               /* some node is crowded: see localities_are_crowded */
    /* some node has more than two ranks, and they do not all share a cache */
    bool split_nodes;
    /* The nodes are *aligned* if each holds consecutive ranks, all but the last hold the same power
     * of two, and the last holds no more. A balanced tree over the nodes is then part of the
     * balanced tree over the ranks. */
    bool has_aligned_nodes;
    bool has_aligned_caches; /* the nodes are aligned, and so are the caches within each node */
    size_t core_cache_bytes; /* the smallest second-level cache of any rank, or 0 if unknown */
    node_shape fullest;
    atomic_int users;
} layout;

/* Makes the layout of the team whose ranks in the job are `job_ranks`, or of the whole job if that
 * is NULL. Returns NULL without memory. */
layout *layout_create(const locality *localities, const int *job_ranks, int size);
layout *layout_share(layout *shared);
void layout_release(layout *shared);
/* Sets `crowded` in each rank's locality and in `world`, which must be the layout of the whole
 * job. */
void layout_mark_crowded(layout *world, locality *localities);

static inline int part_size(const partition *parts, int part)
{
    return parts->starts[part + 1] - parts->starts[part];
}

static inline const int *part_members(const partition *parts, int part)
{
    return parts->members + parts->starts[part];
}

/* Returns the rank that has this local index on the node of `rank`. */
static inline int layout_neighbour(const layout *team, int rank, int local_index)
{
    return part_members(&team->nodes, team->nodes.part_of[rank])[local_index];
}

/* Converts a rank in the job to a rank in the team, by linear search. It must be a member. */
static inline int layout_rank_of(const layout *team, int job_rank)
{
    int rank = 0;
    while (team->job_ranks[rank] != job_rank)
        rank++;
    return rank;
}

static inline const locality *layout_locality(const layout *team, int rank)
{
    return &team->localities[team->job_ranks[rank]];
}

#endif
