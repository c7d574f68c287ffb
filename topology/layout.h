/* How a team's ranks lie over nodes, packages, NUMA domains and caches. It is the same on all
 * ranks. */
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

/* How the team's ranks lie on the first of its fullest nodes. The cost model takes that node for
 * all. */
typedef struct node_shape {
    int node;             /* its number among the team's */
    int parts[DISTANCES]; /* the caches, NUMA domains, packages and nodes (1) that hold ranks */
    int cores;            /* that the ranks may use together, or 0 where unknown */
    int caches;           /* last-level ones; fewer than those parts, with sub-NUMA clusters */
    size_t cache_bytes;   /* of all those; or 0 where unknown */
} node_shape;

typedef struct layout {
    int size;
    partition nodes;
    partition runs; /* of consecutive ranks on one node, for operations that must keep rank order */
    int *job_ranks;
    int *local_index;           /* by rank: its place on its node */
    const locality *localities; /* by rank in the job; not owned */
    bool crowded;               /* some node is */
    bool split_nodes;           /* some node has over two ranks, in several caches or domains */
    /* Ranks fill the nodes in turn, with one power of two on all but the last, which has no more. A
     * balanced tree over the nodes is then part of the one over ranks. */
    bool has_aligned_nodes;
    bool has_aligned_caches; /* that holds, and so does the same of each node's caches */
    size_t core_cache_bytes; /* the smallest, or 0 where unknown */
    node_shape fullest;
    atomic_int users;
} layout;

/* job_ranks may be NULL for the whole job. Returns NULL without memory. */
layout *layout_create(const locality *localities, const int *job_ranks, int size);
layout *layout_share(layout *shared);
void layout_release(layout *shared);
/* Works out which nodes are crowded, given the layout of the whole job. */
void layout_mark_crowded(layout *world, locality *localities);

static inline int part_size(const partition *parts, int part)
{
    return parts->starts[part + 1] - parts->starts[part];
}

static inline const int *part_members(const partition *parts, int part)
{
    return parts->members + parts->starts[part];
}

/* The rank that has this place on another rank's node. */
static inline int layout_neighbour(const layout *team, int rank, int local_index)
{
    return part_members(&team->nodes, team->nodes.part_of[rank])[local_index];
}

/* Searches for a rank of the job, which must be a member. */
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
