/* Failures that the other ranks cannot know of, and that therefore end the job. */
#ifndef TOOLS_MEASURE_MUST_H
#define TOOLS_MEASURE_MUST_H

#include "support/status.h"

void must(coll_status status);
/* Passes on what an allocation returned, unless that is NULL. */
void *needed(void *memory) __attribute__((returns_nonnull));
/* Exits, which makes the launcher end the other ranks. */
_Noreturn void abort_job(void);
/* For a backend that has its own way to end them. abort_job() calls it first. */
void abort_job_with(void (*end_ranks)(void));

#endif
