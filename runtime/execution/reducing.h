/* Performs the reduction steps that need more than one call of a kernel on bound addresses: those
 * with a user's operation, with holes in a type, or with operands that must be looked up. Only the
 * executor calls it. */
#ifndef RUNTIME_EXECUTION_REDUCING_H
#define RUNTIME_EXECUTION_REDUCING_H

#include "runtime/execution/execution.h"

/* Performs a STEP_REDUCE. Returns false after a fault. */
bool reduce_regions(execution *active, const lane *mine, const step *now);

#endif
