/* Handles the measuring tools' failures that the other ranks cannot know of. Those ranks would wait
 * for ever, so `must` and `needed` print the error and end the whole job. */
#ifndef TOOLS_MEASURE_MUST_H
#define TOOLS_MEASURE_MUST_H

#include "support/status.h"

void must(coll_status status);
/* Returns the result of an allocation, or ends the job if it is NULL. */
void *needed(void *memory) __attribute__((returns_nonnull));
/* Exits, which makes the launcher end the other ranks. */
_Noreturn void abort_job(void);
/* Registers a backend's own way to end the other ranks. abort_job() calls it before exiting. */
void abort_job_with(void (*end_ranks)(void));

#endif
