/* The facts that say which job a report is of, and by which a site accounts for it. profile.c
 * collects them once, when the profile opens, for document.c and report_file.c. */
#ifndef RUNTIME_PROFILE_WRITING_JOB_IDENTITY_H
#define RUNTIME_PROFILE_WRITING_JOB_IDENTITY_H

#include "runtime/state/team_state.h"
#include "support/text/text.h"

/* A text that is unknown is empty. */
typedef struct job_identity {
    const coll_team *world;
    phrase program;
    phrase batch_job; /* the id that the batch system has given the job */
    phrase user;
    phrase started; /* in UTC, as 2025-03-01T14:05:00Z */
    phrase mpi;     /* the host MPI's name and version */
    int cores_per_rank;
} job_identity;

/* `mpi` is NULL without a host. Only rank 0 of a job with a report looks the user up, since that
 * may ask a directory server. */
job_identity job_identify(const coll_team *world, const char *mpi);

#endif
