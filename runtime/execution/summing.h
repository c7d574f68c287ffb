/* The step that adds more than two vectors. It takes a piece of each at a time, so that the sums in
 * between stay in the core's first cache, and memory sees one read of each summand and one write.
 */
#ifndef RUNTIME_EXECUTION_SUMMING_H
#define RUNTIME_EXECUTION_SUMMING_H

#include "runtime/execution/execution.h"

/* For a STEP_SUM. Returns false after a fault. */
bool add_summands(execution *active, const lane *mine, const step *sum);

#endif
