/* The machines that the simulation of a node knows. Seconds, and bytes a second. */
#ifndef BENCH_SCALE_NODE_MACHINES_H
#define BENCH_SCALE_NODE_MACHINES_H

#include "topology/locality.h"

typedef struct hardware {
    double latency[DISTANCES]; /* for a cache line to pass from one core to another */
    /* What one core alone reads or writes: in its own cache, in another core's, and in memory. */
    double own_rate, rate[DISTANCES], memory_rate;
    /* What all cores share: a cache's or cluster's link and that between the packages, each in
     * either direction, and a package's memory, which its NUMA domains divide. */
    double cache_link, package_link, package_memory;
} hardware;

typedef struct machine {
    const char *name, *topology;
    const hardware *hardware;
} machine;

enum { MACHINES = 6, MOST_CORES = 256, MOST_CACHES = 32 };
extern const machine machines[MACHINES];

#endif
