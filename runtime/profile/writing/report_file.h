/* Names and writes the file that COLL_REPORT asks for. profile.c claims it once, on rank 0, and
 * then writes snapshots and the final report, from one thread at a time. A job must never overwrite
 * the report of another step of its batch job. */
#ifndef RUNTIME_PROFILE_WRITING_REPORT_FILE_H
#define RUNTIME_PROFILE_WRITING_REPORT_FILE_H

#include "runtime/profile/writing/document.h"

#include <limits.h>

typedef struct report_file {
    char path[PATH_MAX];
    /* The path is a plain file that this job has made its own, and may replace again and again. */
    bool is_claimed;
} report_file;

/* Fills in the pattern's %p and %j, takes a name that no other step of the batch job has, and
 * writes `first` there. */
void report_file_claim(report_file *file, const char *pattern, const job_identity *job,
                       const json_t *first);
/* Writes the report. Where the folder may be written to, a claimed file is replaced at once, so
 * that neither a reader nor a kill finds half a report. Returns false, with errno set, on failure.
 */
bool report_file_write(const report_file *file, const json_t *document);

#endif
