#include "runtime/profile/writing/job_identity.h"

#include "support/system/program_name.h"

#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static phrase batch_job_id(void)
{
    static const char *const variables[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "JOB_ID",
                                            "LOADL_STEP_ID"};
    phrase id = {""};
    for (size_t i = 0; i < LENGTH(variables) && !id.text[0]; i++) {
        const char *value = getenv(variables[i]);
        if (value && !strchr(value, '/'))
            snprintf(id.text, sizeof id.text, "%s", value);
    }
    return id;
}

/* Compute nodes and containers often lack the user's entry, and then the environment is asked. */
static phrase user_name(void)
{
    struct passwd entry, *found = NULL;
    char texts[4096];
    getpwuid_r(getuid(), &entry, texts, sizeof texts, &found);
    const char *name = found ? found->pw_name : getenv("USER");
    phrase user;
    if (name && *name)
        snprintf(user.text, sizeof user.text, "%s", name);
    else
        snprintf(user.text, sizeof user.text, "%u", getuid());
    return user;
}

static phrase date_now(void)
{
    phrase date = {""};
    time_t now = time(NULL);
    struct tm parts;
    if (gmtime_r(&now, &parts))
        strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return date;
}

/* A rank's binding would not tell, as an unbound rank may use the cores of other jobs too. */
static int cores_per_rank(void)
{
    enum { MOST_CORES = 4096 };
    static const char *const variables[] = {"SLURM_CPUS_PER_TASK", "OMP_NUM_THREADS"};
    for (size_t i = 0; i < LENGTH(variables); i++) {
        const char *value = getenv(variables[i]);
        long cores = value ? strtol(value, NULL, 10) : 0;
        if (cores > 0 && cores <= MOST_CORES)
            return (int)cores;
    }
    return 1;
}

job_identity job_identify(const coll_team *world, const char *mpi)
{
    job_identity job = {world, program_name(), batch_job_id(), .cores_per_rank = cores_per_rank()};
    snprintf(job.mpi.text, sizeof job.mpi.text, "%s", mpi ? mpi : "");
    if (world->rank == 0 && world->job->settings->report) {
        job.user = user_name();
        job.started = date_now();
    }
    return job;
}
