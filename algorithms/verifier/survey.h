/* A *survey* proves one algorithm in many trials (trial.h) on one number of ranks. "collinfo
 * verify" and the tests run it. It needs no job, and the same seed gives the same trials. */
#ifndef ALGORITHMS_VERIFIER_SURVEY_H
#define ALGORITHMS_VERIFIER_SURVEY_H

#include "algorithms/verifier/trial.h"

typedef struct survey {
    unsigned proved;
    char counterexample[640]; /* empty if all were right */
} survey;

/* Runs `trials` trials for each of the algorithm's methods. It cycles through placements and roots,
 * and picks the rest from the seed: in place or not, sizes, element, radix, segment and network
 * algorithm. It also compares the declared cost with the measured one. */
survey survey_algorithm(collective kind, const algorithm *tried, int ranks, int trials,
                        uint64_t seed);

#endif
