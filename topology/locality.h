/* A *locality* says where one rank runs, as hwloc sees it. Each rank discovers its own when the job
 * starts, and the ranks then exchange them as plain bytes, so the struct must hold no pointers.
 * Layouts (layout.h) are computed from them. */
#ifndef TOPOLOGY_LOCALITY_H
#define TOPOLOGY_LOCALITY_H

#include "support/basics.h"
#include "support/status.h"

#include <hwloc.h>

enum { LOCALITY_CPU_WORDS = 16, SPREAD = -1 };

typedef struct locality {
    uint64_t node; /* a node's identity: equal for processes that can share memory */
    char hostname[64];
    int32_t pid;
    int32_t package, numa,
        /* The indices of the rank's package, NUMA domain and last-level cache. Each is SPREAD if
         * the rank's binding spans several. */
        cache;
    /* The sizes of the second-level and the last-level cache, or 0 if unknown. */
    uint32_t core_cache_bytes, last_cache_bytes;
    float cpu_quota;      /* the cores' worth that its cgroup allows, or 0 for no limit */
    uint64_t quota_group; /* equal for ranks that share one quota */
    uint64_t cpus[LOCALITY_CPU_WORDS];
    bool crowded; /* the rank's node is crowded; set by layout_mark_crowded */
} locality;

/* The smallest part of a node that holds two ranks. Where a cache spans several NUMA domains, as
 * with sub-NUMA clusters, ranks must share both to count as sharing the cache. */
typedef enum distance { SAME_CACHE, SAME_NUMA, SAME_PACKAGE, SAME_NODE, DISTANCES } distance;

/* Returns the distance between two ranks, which must be on one node. */
static inline distance locality_distance(const locality *a, const locality *b)
{
    return a->package != b->package ? SAME_NODE
           : a->numa != b->numa     ? SAME_PACKAGE
           : a->cache != b->cache   ? SAME_NUMA
                                    : SAME_CACHE;
}

/* Orders the ranks of a node so that those of any package, NUMA domain or cache are adjacent. */
static inline int locality_compare(const locality *a, const locality *b)
{
    return a->package != b->package ? a->package - b->package
           : a->numa != b->numa     ? a->numa - b->numa
                                    : a->cache - b->cache;
}

/* Returns this process's `node`. The job replaces the value if the process turns out to be in a
 * container that cannot share memory with the others. */
uint64_t locality_node(void);
/* Finds the locality of this process. If HWLOC_SYNTHETIC or HWLOC_XMLFILE is set, it describes the
 * machine instead. */
coll_status locality_discover(locality *mine);
/* Fills in the part of a locality that follows from a machine and a binding. */
void locality_locate(locality *place, hwloc_topology_t machine, hwloc_const_cpuset_t binding);
/* Whether a node is *crowded*: some of its ranks outnumber the cores that they may use together, or
 * their cgroup's quota. */
bool localities_are_crowded(const locality *localities, const int *ranks, int count);

#endif
