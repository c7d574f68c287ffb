/* The algorithms of each collective. The tests, the tuner, the benchmark and the docs find them
 * here. */
#ifndef ALGORITHMS_REGISTRY_H
#define ALGORITHMS_REGISTRY_H

#include "algorithms/catalogue.h"

enum { MOST_ALIASES = 2, MOST_NAMES = 32 };

typedef struct registration {
    const algorithm *algorithm;
    unsigned collectives;
    const char *aliases[MOST_ALIASES];
} registration;

/* for (const registration *entry = NULL; (entry = registry_next(kind, entry));) */
const registration *registry_next(collective kind, const registration *after);
/* By name or alias, in any letter case. NULL if there is none. */
const algorithm *registry_find(collective kind, const char *name);
/* Fills in the names and aliases, and returns their number. */
int registry_names(collective kind, const char *names[MOST_NAMES]);

#endif
