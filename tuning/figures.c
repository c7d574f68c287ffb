#include "tuning/figures.h"

#define US 1e-6
#define GB_PER_S 1e9

/* Round figures for two-socket servers of the 2020s, with chiplets and with a mesh. */
const figure_key figure_keys[NODE_FIGURES] = {
    [FIGURE_LATENCY + SAME_CACHE] = {"cache_latency_us", US, {0.08, 0.11}},
    [FIGURE_LATENCY + SAME_NUMA] = {"numa_latency_us", US, {0.18, 0.12}},
    [FIGURE_LATENCY + SAME_PACKAGE] = {"package_latency_us", US, {0.2, 0.14}},
    [FIGURE_LATENCY + SAME_NODE] = {"node_latency_us", US, {0.35, 0.23}},
    [FIGURE_BANDWIDTH + SAME_CACHE] = {"cache_bandwidth_gb_per_s", GB_PER_S, {16, 12}},
    [FIGURE_BANDWIDTH + SAME_NUMA] = {"numa_bandwidth_gb_per_s", GB_PER_S, {12, 12}},
    [FIGURE_BANDWIDTH + SAME_PACKAGE] = {"package_bandwidth_gb_per_s", GB_PER_S, {10, 10}},
    [FIGURE_BANDWIDTH + SAME_NODE] = {"node_bandwidth_gb_per_s", GB_PER_S, {7, 7}},
    [FIGURE_CACHE_LINK] = {"cache_link_gb_per_s", GB_PER_S, {60, 60}},
    [FIGURE_PACKAGE_LINK] = {"package_link_gb_per_s", GB_PER_S, {100, 100}},
    [FIGURE_MEMORY] = {"memory_gb_per_s", GB_PER_S, {200, 200}},
    [FIGURE_SINGLE_COPY_LATENCY] = {"single_copy_us", US, {1, 1}},
    [FIGURE_SINGLE_COPY_BANDWIDTH] = {"single_copy_gb_per_s", GB_PER_S, {6, 6}},
    [FIGURE_MESSAGE] = {"message_us", US, {0.2, 0.2}},
    [FIGURE_TURN] = {"turn_us", US, {2, 2}},
};
