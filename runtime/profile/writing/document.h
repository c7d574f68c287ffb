/* Turns a summary into the report's JSON, for profile.c on rank 0. docs/reference/report.md lists
 * the keys. Stored reports must stay readable, so a key may be added, but never removed or given a
 * new meaning. */
#ifndef RUNTIME_PROFILE_WRITING_DOCUMENT_H
#define RUNTIME_PROFILE_WRITING_DOCUMENT_H

#include "runtime/profile/writing/job_identity.h"
#include "runtime/profile/writing/summary.h"

#include <jansson.h>

/* Unless `is_final`, the summary is rank 0's alone, and call sites stay addresses. Returns NULL if
 * out of memory. */
json_t *document_of(const summary *all, const job_identity *job, bool is_final);
/* A JSON string of any text. Names of files and programs need not be UTF-8, as JSON must, so in
 * such a name each byte outside ASCII becomes "?". */
json_t *json_text(const char *text);

#endif
