/* Decides which of several failures to report as the job's; uplink.c notes each one here. One
 * rank's death makes others fail, and their reports can arrive first. So a failure that may be
 * secondary waits a moment for its cause to be reported. */
#ifndef TOOLS_COLLRUN_CONTROL_FAILURE_H
#define TOOLS_COLLRUN_CONTROL_FAILURE_H

#include <stdbool.h>

typedef enum failure_kind {
    FAILURE_PRIMARY,   /* ends the job at once */
    FAILURE_SECONDARY, /* the rank ended as one does that has lost a peer */
    FAILURE_AT_EXIT    /* the other ranks are probably about to end too, and get time for it */
} failure_kind;

typedef struct failure {
    failure_kind kind;
    int status; /* the exit status for collrun */
    const char *text;
} failure;

/* Starts zeroed. */
typedef struct job_failure {
    failure cause; /* its text is NULL while all is well */
    double due;    /* when to end the job */
} job_failure;

/* Returns whether the failure has become the cause. Its text is copied. */
bool job_failure_note(job_failure *so_far, failure news, double now);

#endif
