/* A dense copy of an input that overlaps the output, which the call would otherwise overwrite
 * before it has read it. */
#ifndef RUNTIME_EXECUTION_STAGING_H
#define RUNTIME_EXECUTION_STAGING_H

#include "runtime/execution/execution.h"

static inline bool execution_needs_staging(const execution *active)
{
    const buffer_types *types = active->operation->types;
    return types && types->overlap;
}

/* Packs the input, and points the execution at the copy. Returns false without memory. */
bool staging_begin(execution *active);
void staging_end(execution *active);
void staging_abandon(execution *active);

#endif
