/* Looks up the algorithms of a collective, by name or one after another. tuning/, the verifier, the
 * tools and the tests find them here. The table is constant, is built from catalogue.h, and has the
 * same order on all ranks. */
#ifndef ALGORITHMS_REGISTRY_H
#define ALGORITHMS_REGISTRY_H

#include "algorithms/catalogue.h"

enum { MOST_ALIASES = 2, MOST_NAMES = 32 };

typedef struct registration {
    const algorithm *algorithm;
    unsigned collectives;
    const char *aliases[MOST_ALIASES];
} registration;

/* Returns the collective's first registration if `after` is NULL, and otherwise the next. Returns
 * NULL after the last. */
const registration *registry_next(collective kind, const registration *after);
/* Finds an algorithm by name or alias, in any letter case. Returns NULL if there is none. */
const algorithm *registry_find(collective kind, const char *name);
/* Fills in the names and aliases, and returns their number. */
int registry_names(collective kind, const char *names[MOST_NAMES]);

#endif
