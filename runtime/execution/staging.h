/* Makes a dense copy of an input that overlaps the output, since the call could otherwise overwrite
 * data before reading it. The executor calls staging_begin before the first step, and then
 * staging_end or, if the call fails, staging_abandon. */
#ifndef RUNTIME_EXECUTION_STAGING_H
#define RUNTIME_EXECUTION_STAGING_H

#include "runtime/execution/execution.h"

static inline bool execution_needs_staging(const execution *active)
{
    const buffer_types *types = active->operation->types;
    return types && types->overlap;
}

/* Packs the input, and points the execution at the copy. Returns false if out of memory. */
bool staging_begin(execution *active);
void staging_end(execution *active);
void staging_abandon(execution *active);

#endif
