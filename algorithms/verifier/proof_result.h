/* What the verifier has found. */
#ifndef ALGORITHMS_VERIFIER_PROOF_RESULT_H
#define ALGORITHMS_VERIFIER_PROOF_RESULT_H

#include "algorithms/call/algorithm.h"

typedef struct proof_result {
    bool right;
    char fault[256]; /* the rank, the step and what is wrong */
    cost measured;
    uint64_t messages,
        shared_lines; /* in all; the lines are those that a rank reads or writes of another's */
} proof_result;

#endif
