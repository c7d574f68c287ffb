/* The reduction steps that are more than one call of a kernel. They return false after a fault. */
#ifndef RUNTIME_EXECUTION_REDUCING_H
#define RUNTIME_EXECUTION_REDUCING_H

#include "runtime/execution/execution.h"

/* For a STEP_REDUCE. */
bool reduce_regions(execution *active, const lane *mine, const step *now);

#endif
