/* The reduction steps that are more than one call of a kernel. They return false after a fault. */
#ifndef RUNTIME_EXECUTION_REDUCING_H
#define RUNTIME_EXECUTION_REDUCING_H

#include "runtime/execution/execution.h"

bool reduce_by_user(execution *active, void *out, const void *left, const void *right,
                    size_t bytes);
/* For an execution that needs lookups. */
bool reduce_regions(execution *active, const lane *mine, const step *now);

#endif
