/* The machines that the simulation of a node knows: each has a topology and the figures of its
 * memory system. Times are in seconds, and rates in bytes per second. */
#ifndef BENCH_SCALE_NODE_MACHINES_H
#define BENCH_SCALE_NODE_MACHINES_H

#include "topology/locality.h"

typedef struct hardware {
    double latency[DISTANCES]; /* the time for a cache line to pass from one core to another */
    /* The rates of one core alone: in its own cache, from another core's, and from memory. */
    double own_rate, rate[DISTANCES], memory_rate;
    /* The rates that all cores share: a cache's or cluster's link and the link between the
     * packages, each in either direction, and a package's memory, which its NUMA domains divide. */
    double cache_link, package_link, package_memory;
} hardware;

typedef struct machine {
    const char *name, *topology;
    const hardware *hardware;
} machine;

enum { MACHINES = 6, MOST_CORES = 256, MOST_CACHES = 32 };
extern const machine machines[MACHINES];

#endif
