/* Puts one algorithm through many trials on one number of ranks. */
#ifndef ALGORITHMS_VERIFIER_SURVEY_H
#define ALGORITHMS_VERIFIER_SURVEY_H

#include "algorithms/verifier/trial.h"

typedef struct survey {
    unsigned proved;
    char counterexample[640]; /* empty if all were right */
} survey;

/* Makes so many trials, for each of two_level's methods too, with placements and roots in turn
 * and seeded choices of the rest: in place, sizes, element, radix, segment and network algorithm.
 * It also holds the declared cost against the measured one. */
survey survey_algorithm(collective kind, const algorithm *tried, int ranks, int trials,
                        uint64_t seed);

#endif
