/* The figures of a node, as tables spell them. */
#ifndef TUNING_FIGURES_H
#define TUNING_FIGURES_H

#include "algorithms/figures.h"
#include "topology/layout.h"

/* A cache that many cores share is a mesh, across which even a neighbour is some way off. */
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
    double usual[CACHE_KINDS]; /* in that unit, for when no table knows better */
} figure_key;

extern const figure_key figure_keys[NODE_FIGURES];

#endif
