#include "tools/collrun/planning/environment.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const of_a_login[] = {"HOSTNAME",
                                         "HOST",
                                         "HOME",
                                         "USER",
                                         "LOGNAME",
                                         "DISPLAY",
                                         "XAUTHORITY",
                                         "SSH_*",
                                         "XDG_RUNTIME_DIR",
                                         "XDG_SESSION_*",
                                         "DBUS_SESSION_*",
                                         "KRB5CCNAME",
                                         "SLURMD_NODENAME",
                                         NULL};
/* What a resource manager sets on a host is right for that host. */
static const char *const of_an_allocation[] = {
    "SLURM_*", "PBS_*", "LSB_*", "SGE_*", "LOADL_*", "TMPDIR", "*_VISIBLE_DEVICES", NULL};
static const char *const of_an_outer_job[] = {"PMI_*",
                                              "PMIX_RANK",
                                              "PMIX_NAMESPACE",
                                              "PMIX_SERVER_*",
                                              "OMPI_MCA_ess*",
                                              "OMPI_MCA_orte_*_uri",
                                              "OMPI_MCA_orte_launch",
                                              "OMPI_MCA_pmix",
                                              "OMPI_COMM_WORLD_*",
                                              NULL};

static bool is_among(const char *name, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, 0) == 0)
            return true;
    return false;
}

static char *name_of(const char *assignment)
{
    return text_of("%.*s", (int)strcspn(assignment, "="), assignment);
}

void environment_adopt(const launch *job)
{
    for (int i = 0; i < job->environment.count; i++) {
        char *name = name_of(job->environment.at[i]);
        if (!is_among(name, of_a_login) && !(is_among(name, of_an_allocation) && getenv(name)))
            putenv((char *)job->environment.at[i]);
        free(name);
    }
    for (int i = 0; environ && environ[i];) {
        char *name = name_of(environ[i]);
        if (!strchr(environ[i], '=') || !is_among(name, of_an_outer_job) || unsetenv(name) != 0)
            i++;
        free(name);
    }
}

void environment_export(const program *source, const char *prefix)
{
    for (int i = 0; i < source->exports.count; i++)
        if (strncmp(source->exports.at[i], prefix, strlen(prefix)) == 0)
            putenv((char *)source->exports.at[i]);
}
