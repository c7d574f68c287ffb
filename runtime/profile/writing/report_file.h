/* The file that COLL_REPORT names. Only rank 0 has one. */
#ifndef RUNTIME_PROFILE_WRITING_REPORT_FILE_H
#define RUNTIME_PROFILE_WRITING_REPORT_FILE_H

#include "runtime/profile/writing/document.h"

#include <limits.h>

typedef struct report_file {
    char path[PATH_MAX];
    /* It is a plain file that this job has made its own, so it can be replaced again and again. */
    bool is_claimed;
} report_file;

/* The id that the batch system has given the job, or nothing. */
phrase batch_job_id(void);
/* Fills the pattern in, and takes a name that no other step of the batch job has. */
void report_file_claim(report_file *file, const char *pattern, const job_identity *job,
                       const json_t *first);
/* A reader, or a kill, never finds half of it. Returns false, with errno, if it cannot. */
bool report_file_write(const report_file *file, const json_t *document);

#endif
