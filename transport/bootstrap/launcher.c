#include "transport/bootstrap/launcher.h"

#include "support/basics.h"
#include "transport/bootstrap/protocols.h"

#include <stdlib.h>
#include <string.h>

static coll_status gather_alone(void *context, const void *mine, void *all, size_t bytes)
{
    (void)context;
    if (bytes)
        memmove(all, mine, bytes);
    return COLL_OK;
}

/* Going on alone under a launcher would silently make N jobs of one rank. */
static coll_status refuse_foreign_launcher(void)
{
    static const char use_ours[] = "Start the program with collrun";
    static const struct {
        const char *variable;
        long most_when_alone; /* 1 if it counts ranks; -1 if it is a rank's number */
        const char *advice;
    } signs[] = {
        {"PMI_SIZE", 1, "If a wrapper closes the descriptor in PMI_FD, make it keep it open"},
        {"PMIX_RANK", -1, "Build libcoll with PMIx, or start the program with collrun"},
        {"OMPI_COMM_WORLD_SIZE", 1, use_ours},
        {"MV2_COMM_WORLD_SIZE", 1, use_ours},
        {"JSM_NAMESPACE_SIZE", 1, use_ours},
        {"FLUX_JOB_SIZE", 1, "Use flux run -o pmi=simple"},
        {"PALS_RANKID", -1, "Use mpiexec --pmi=pmix"},
        {"ALPS_APP_PE", -1, use_ours},
        {"SLURM_STEP_NUM_TASKS", 1, "Use srun --mpi=pmi2, srun --mpi=pmix or collrun"},
    };
    for (size_t i = 0; i < LENGTH(signs); i++) {
        const char *text = getenv(signs[i].variable);
        if (text && *text && strtol(text, NULL, 10) > signs[i].most_when_alone)
            return fail(COLL_ERROR_SYSTEM,
                        "a launcher started this process (%s=%s) but offers no protocol that "
                        "libcoll speaks. %s",
                        signs[i].variable, text, signs[i].advice);
    }
    return COLL_OK;
}

coll_status bootstrap_from_launcher(bootstrap *opened)
{
    if (pmi_is_offered())
        return bootstrap_from_pmi(opened);
#ifdef COLL_PMIX_FOLDER
    if (getenv("PMIX_RANK"))
        return bootstrap_from_pmix(opened);
#endif
    *opened = (bootstrap){.size = 1, .allgather = gather_alone};
    return refuse_foreign_launcher();
}
