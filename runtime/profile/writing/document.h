/* A summary as the report's JSON, whose keys docs/report.md lists. */
#ifndef RUNTIME_PROFILE_WRITING_DOCUMENT_H
#define RUNTIME_PROFILE_WRITING_DOCUMENT_H

#include "runtime/profile/writing/summary.h"

#include <jansson.h>

typedef struct job_identity {
    const coll_team *world;
    phrase program;
    phrase batch_job; /* its id, or empty */
} job_identity;

/* Unless `is_final`, the summary is rank 0's alone, and no symbols are read. NULL without memory.
 */
json_t *document_of(const summary *all, const job_identity *job, bool is_final);
/* Names of files and programs need not be UTF-8, and JSON must. */
json_t *json_text(const char *text);

#endif
