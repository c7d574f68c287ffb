/* What the MPI standard says that a collective's buffers hold before and after the call. verifier.c
 * fills the buffers with semantics_fill, and checks them with semantics_check. This is written
 * independently of the builders' view of a call, so that the two cannot share a mistake. */
#ifndef ALGORITHMS_VERIFIER_SEMANTICS_H
#define ALGORITHMS_VERIFIER_SEMANTICS_H

#include "algorithms/build.h"
#include "algorithms/verifier/memory.h"
#include "algorithms/verifier/proof_result.h"

typedef struct user_buffers {
    buffer input, output;
} user_buffers;

void semantics_fill(terms *all, const shape *shapes, int ranks, int rank, user_buffers *buffers);
/* Sets the proof_result's fault, and returns false, if a result is wrong. */
bool semantics_check(terms *all, const shape *shapes, const workload *work, user_buffers *buffers,
                     proof_result *found);

#endif
