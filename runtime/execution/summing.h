/* Performs the executor's step that adds more than two vectors. It takes a piece of each at a time,
 * so that the partial sums stay in the L1 cache, and memory sees one read of each summand and one
 * write. The STEP_SUMMAND steps before the sum give the order of the additions, as a program for a
 * stack. */
#ifndef RUNTIME_EXECUTION_SUMMING_H
#define RUNTIME_EXECUTION_SUMMING_H

#include "runtime/execution/execution.h"

/* Performs a STEP_SUM. Returns false after a fault. */
bool add_summands(execution *active, const lane *mine, const step *sum);

#endif
