/* A node's *figures* are the latencies and bandwidths from which the cost model prices work inside
 * a node. This part lists them, with their keys in a table and their defaults. The policy holds the
 * values in effect, and node_price.c and model.c read them. */
#ifndef TUNING_FIGURES_H
#define TUNING_FIGURES_H

#include "topology/layout.h"

typedef enum node_figure {
    /* Seconds from a signal until a waiting rank goes on: one figure for each distance. */
    FIGURE_LATENCY,
    /* Bytes a second that one rank copies out of another's cache: one figure for each distance. */
    FIGURE_BANDWIDTH = FIGURE_LATENCY + DISTANCES,
    /* Bytes a second that all ranks share: the link out of a cache, the link out of a package, and
     * a package's memory. */
    FIGURE_CACHE_LINK = FIGURE_BANDWIDTH + DISTANCES,
    FIGURE_PACKAGE_LINK,
    FIGURE_MEMORY,
    FIGURE_SINGLE_COPY_LATENCY,
    FIGURE_SINGLE_COPY_BANDWIDTH,
    FIGURE_MESSAGE, /* the seconds that a message takes beyond a signal */
    FIGURE_TURN,    /* the seconds for a context switch between two ranks on a crowded core */
    NODE_FIGURES
} node_figure;

typedef struct node_figures {
    double of[NODE_FIGURES];
} node_figures;

/* The defaults depend on the kind of processor. A last-level cache that many cores share is taken
 * for a mesh, in which even a neighbouring core is some way off. */
typedef enum cache_kind { SMALL_CACHES, MESH, CACHE_KINDS } cache_kind;

static inline cache_kind cache_kind_of(const layout *team)
{
    return team->nodes.largest > 16 * team->fullest.caches && !team->crowded &&
                   team->fullest.cache_bytes
               ? MESH
               : SMALL_CACHES;
}

typedef struct figure_key {
    const char *name;
    double unit;               /* in seconds, or in bytes a second */
    double usual[CACHE_KINDS]; /* the defaults, in that unit */
} figure_key;

extern const figure_key figure_keys[NODE_FIGURES];

#endif
