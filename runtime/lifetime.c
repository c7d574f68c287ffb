/* The functions of <coll/coll.h> that start and end a job, and coll_team_free. runtime/job/ and
 * runtime/teams/ do the work. */
#include "runtime/callbacks.h"
#include "runtime/job/job.h"
#include "runtime/teams/team.h"
#include "transport/bootstrap/launcher.h"

const char *coll_version(void)
{
    return COLL_VERSION;
}

static coll_status check_start(coll_team *const *world)
{
    if (!world)
        return fail(COLL_ERROR_ARGUMENT, "coll_init needs an address for the world");
    if (job_is_running())
        return fail(COLL_ERROR_STATE, "libcoll is running already");
    return COLL_OK;
}

coll_status coll_init(coll_team **world)
{
    bootstrap start;
    coll_status status = check_start(world);
    if (status == COLL_OK)
        status = bootstrap_from_launcher(&start);
    return status == COLL_OK ? job_start(&start, NULL, world) : status;
}

coll_status coll_init_with(int rank, int size, coll_allgather_function *allgather, void *context,
                           coll_team **world)
{
    bootstrap start;
    coll_status status = check_start(world);
    if (status == COLL_OK)
        status = bootstrap_from_callback(rank, size, allgather, context, &start);
    return status == COLL_OK ? job_start(&start, NULL, world) : status;
}

coll_status coll_finalize(void)
{
    if (!job_is_running())
        return fail(COLL_ERROR_STATE, "libcoll is not running");
    if (callbacks_run_on_this_thread())
        return fail(COLL_ERROR_STATE, "a function given to coll_request_on_end cannot finalize");
    callbacks_stop_thread();
    coll_status status = job_finish();
    callbacks_run_rest();
    return status;
}

coll_status coll_team_free(coll_team *team)
{
    if (team && team == job_world())
        return fail(COLL_ERROR_ARGUMENT, "the world is freed by coll_finalize");
    if (team)
        team_drop(team);
    return COLL_OK;
}
