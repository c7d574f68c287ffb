/* Latencies marked "measured" are from github.com/nviennot/core-to-core-latency. All other figures
 * are estimates, from link widths and memory channels. */
#include "machines.h"

/* Measured on two EPYC 7R13 (Milan): 23 ns in a cache, 90 to 110 between caches, 197 between
 * packages. */
static const hardware epyc = {.latency = {23e-9, 90e-9, 107e-9, 197e-9},
                              .own_rate = 80e9,
                              .rate = {35e9, 14e9, 12e9, 7e9},
                              .memory_rate = 18e9,
                              .cache_link = 45e9,
                              .package_link = 90e9,
                              .package_memory = 170e9};

/* Measured on two Xeon 8375C (Ice Lake): 51 ns in a package, 108 between packages. The step from
 * one sub-NUMA cluster to another is an estimate. */
static const hardware xeon = {.latency = {51e-9, 51e-9, 65e-9, 108e-9},
                              .own_rate = 80e9,
                              .rate = {16e9, 16e9, 13e9, 8e9},
                              .memory_rate = 11e9,
                              .cache_link = 120e9,
                              .package_link = 110e9,
                              .package_memory = 240e9};

#define EPYC_CORES "(size=33554432) l2:8(size=524288) core:1 pu:1"
#define XEON_CORES "(size=2097152) core:1 pu:1"

const machine machines[MACHINES] = {
    {"epyc-64", "package:2 numa:1 l3:4" EPYC_CORES, &epyc},
    {"epyc-128", "package:2 numa:4 l3:2" EPYC_CORES, &epyc},
    {"epyc-256", "package:2 numa:4 l3:4" EPYC_CORES, &epyc},
    {"xeon-64", "package:2 l3:1(size=62914560) numa:2 l2:16" XEON_CORES, &xeon},
    {"xeon-128", "package:2 l3:1(size=125829120) numa:4 l2:16" XEON_CORES, &xeon},
    {"xeon-256", "package:2 l3:1(size=503316480) numa:4 l2:32" XEON_CORES, &xeon},
};
