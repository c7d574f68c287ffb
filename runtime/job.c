/* The job's state, its public start, and its end. */
#include "runtime/job.h"

#include "runtime/diagnosis/hotline.h"
#include "runtime/diagnosis/lateness.h"
#include "runtime/diagnosis/watchdog.h"
#include "runtime/engine.h"
#include "runtime/helper.h"
#include "runtime/private_memory.h"
#include "runtime/report.h"

#include <stdlib.h>

job the_job;

const char *coll_version(void)
{
    return COLL_VERSION;
}

const settings *job_settings(void)
{
    return &the_job.settings;
}

const shim *job_shim(void)
{
    return the_job.shim;
}

const seat *job_seat(int rank)
{
    return &the_job.seats[rank];
}

traffic job_traffic(void)
{
    return (traffic){the_job.messages_sent, the_job.messages_received, the_job.bytes_sent};
}

static coll_status check_start(coll_team *const *world)
{
    if (!world)
        return fail(COLL_ERROR_ARGUMENT, "coll_init needs an address for the world");
    return the_job.running ? fail(COLL_ERROR_STATE, "libcoll is running already") : COLL_OK;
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

void job_dismantle(void)
{
    helper_stop();
    watchdog_stop();
    hotline_close();
    if (the_job.world)
        team_release(the_job.world);
    if (the_job.shim)
        the_job.shim->close(the_job.shim);
    pool_detach(&the_job.pool);
    private_memory_free();
    policy_free(&the_job.policy);
    free(the_job.addresses);
    free(the_job.seats);
    if (the_job.bootstrap.close)
        the_job.bootstrap.close(the_job.bootstrap.context);
    the_job = (job){0};
}

/* Waits for all ranks outside the shim, and learns whether any of them has used it. */
static coll_status meet(bool *any_used_network)
{
    const bootstrap *ranks = &the_job.bootstrap;
    bool mine = the_job.used_network, *all = malloc((size_t)ranks->size * sizeof *all);
    if (!all)
        return fail_for_memory();
    coll_status status = ranks->allgather(ranks->context, &mine, all, sizeof mine);
    *any_used_network = status == COLL_OK && memchr(all, true, (size_t)ranks->size);
    free(all);
    return status;
}

/* The helper pushes out the last messages until all ranks are done. Then all stop polling before
 * any closes, since UCX takes a connection that closes under it for a fault. */
static coll_status part_in_order(void)
{
    bool used_network;
    coll_status status = meet(&used_network);
    helper_stop();
    watchdog_stop();
    return status == COLL_OK && used_network ? meet(&used_network) : status;
}

coll_status coll_finalize(void)
{
    if (!the_job.running)
        return fail(COLL_ERROR_STATE, "libcoll is not running");
    lateness_compare_all();
    engine_drain_all();
    coll_status status =
        the_job.broken
            ? fail(COLL_ERROR_PEER, "a call failed earlier, so the job cannot end in order")
            : COLL_OK;
    if (status == COLL_OK && the_job.settings.report)
        status = report_write(the_job.world);
    if (status == COLL_OK)
        status = part_in_order();
    if (status != COLL_OK)
        the_job.bootstrap.close =
            NULL; /* so that the launcher ends the ranks that wait for this one */
    report_clear();
    job_dismantle();
    return status;
}
