/* Dense copies of whole buffers, for the calls that cannot work on them a segment at a time: an
 * input that overlaps the output, and a buffer with holes that another process is to read or write.
 */
#ifndef RUNTIME_EXECUTION_STAGING_H
#define RUNTIME_EXECUTION_STAGING_H

#include "runtime/execution/execution.h"

static inline bool execution_needs_staging(const execution *active)
{
    const buffer_types *types = active->operation->types;
    return types && !active->staging && (types->overlap || active->program->makes_single_copies);
}

/* Packs what the call reads, and points the execution at the copies. Returns false without memory.
 */
bool staging_begin(execution *active);
/* Unpacks the results. */
void staging_end(execution *active);
void staging_abandon(execution *active);

#endif
