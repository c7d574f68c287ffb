/* What a byte holds, as a symbol: one rank's data, or the reduction of two such terms. Equal
 * expressions are the same object. */
#ifndef ALGORITHMS_VERIFIER_TERMS_H
#define ALGORITHMS_VERIFIER_TERMS_H

#include "algorithms/verifier/arena.h"

typedef struct term {
    const struct term *left, *right; /* NULL for a rank's own data */
    int lowest, highest, count;      /* of the ranks that it covers */
    bool in_rank_order;
    struct term *next; /* in its hash chain */
    uint64_t ranks[];  /* a bit for each */
} term;

typedef struct terms {
    arena *memory;
    size_t words, bucket_count;
    term **of_rank, **buckets;
} terms;

terms terms_for(arena *memory, int ranks);
/* NULL if a rank would count twice. */
const term *terms_combine(terms *all, const term *left, const term *right);

#endif
