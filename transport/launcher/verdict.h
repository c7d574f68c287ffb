/* Which failure is the job's. One rank's death makes others fail, and the news of theirs can come
 * first. So a failure that looks like an echo waits a moment for its cause to be reported. */
#ifndef TRANSPORT_LAUNCHER_VERDICT_H
#define TRANSPORT_LAUNCHER_VERDICT_H

#include <stdbool.h>

typedef enum failure_kind {
    FAILURE_FIRM,
    FAILURE_ECHO,     /* ended as a rank does that has lost a peer */
    FAILURE_UNHURRIED /* the other ranks are probably about to end too, and get time for it */
} failure_kind;

typedef struct failure {
    failure_kind kind;
    int status; /* for collrun */
    const char *text;
} failure;

/* Starts zeroed. */
typedef struct verdict {
    failure cause; /* no text while all is well */
    double due;    /* when to end the job */
} verdict;

/* Returns whether the failure has become the cause. Its text is copied. */
bool verdict_weigh(verdict *so_far, failure news, double now);

#endif
