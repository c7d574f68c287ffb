/* A *term* is the verifier's symbol for what a byte holds: one rank's data, or the reduction of two
 * terms. Equal expressions are the same object, so terms can be compared by pointer. They live in
 * the proof's arena. */
#ifndef ALGORITHMS_VERIFIER_TERMS_H
#define ALGORITHMS_VERIFIER_TERMS_H

#include "algorithms/verifier/arena.h"

typedef struct term {
    const struct term *left, *right; /* NULL for a rank's own data */
    int lowest, highest, count;      /* of the ranks that the term covers */
    bool in_rank_order;
    struct term *next; /* in its hash chain */
    uint64_t ranks[];  /* a bit for each rank that the term covers */
} term;

typedef struct terms {
    arena *memory;
    size_t words, bucket_count;
    term **of_rank, **buckets;
} terms;

terms terms_for(arena *memory, int ranks);
/* Returns the reduction of two terms, or NULL if it would count a rank twice. */
const term *terms_combine(terms *all, const term *left, const term *right);

#endif
