/* Where a rank runs, as hwloc sees it. Ranks trade their localities at start. */
#ifndef TOPOLOGY_LOCALITY_H
#define TOPOLOGY_LOCALITY_H

#include "support/basics.h"
#include "support/status.h"

#include <hwloc.h>

enum { LOCALITY_CPU_WORDS = 16, SPREAD = -1 };

typedef struct locality {
    uint64_t node; /* equal where processes can share memory */
    char hostname[64];
    int32_t pid;
    int32_t package, numa,
        cache; /* indices in the machine, or SPREAD over several; cache is the last level */
    uint32_t core_cache_bytes, last_cache_bytes; /* the second and last level, or 0 where unknown */
    float cpu_quota;      /* the cores' worth that its cgroup allows, or 0 for no limit */
    uint64_t quota_group; /* equal where ranks share that quota */
    uint64_t cpus[LOCALITY_CPU_WORDS];
    bool crowded; /* its node is; known once the localities are traded */
} locality;

/* The smallest part of a node that holds two ranks. Where a cache spans several NUMA domains, as
 * with sub-NUMA clusters, ranks must share both to count as sharing the cache. */
typedef enum distance { SAME_CACHE, SAME_NUMA, SAME_PACKAGE, SAME_NODE, DISTANCES } distance;

/* Of two ranks on one node. */
static inline distance locality_distance(const locality *a, const locality *b)
{
    return a->package != b->package ? SAME_NODE
           : a->numa != b->numa     ? SAME_PACKAGE
           : a->cache != b->cache   ? SAME_NUMA
                                    : SAME_CACHE;
}

/* An order in which the ranks of any part of a node follow each other. */
static inline int locality_compare(const locality *a, const locality *b)
{
    return a->package != b->package ? a->package - b->package
           : a->numa != b->numa     ? a->numa - b->numa
                                    : a->cache - b->cache;
}

/* This process's `node`, unless its container turns out to be sealed off. */
uint64_t locality_node(void);
/* The locality of this process. HWLOC_SYNTHETIC and HWLOC_XMLFILE stand in for the machine. */
coll_status locality_discover(locality *mine);
/* Fills in the part of a locality that follows from a machine and a binding. */
void locality_locate(locality *place, hwloc_topology_t machine, hwloc_const_cpuset_t binding);
/* Whether some of one node's ranks outnumber the cores that they may use together. */
bool localities_are_crowded(const locality *localities, const int *ranks, int count);

#endif
