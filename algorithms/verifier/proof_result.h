/* The result of one proof, which verifier.h returns by value: whether the plans are right, the
 * first fault if they are not, and what they were measured to cost. */
#ifndef ALGORITHMS_VERIFIER_PROOF_RESULT_H
#define ALGORITHMS_VERIFIER_PROOF_RESULT_H

#include "algorithms/call/algorithm.h"

typedef struct proof_result {
    bool right;
    char fault[256]; /* the rank, the step and what is wrong */
    cost measured;
    uint64_t messages,
        /* Totals over all ranks. `shared_lines` counts the cache lines that ranks read or write in
         * each other's memory. */
        shared_lines;
} proof_result;

#endif
