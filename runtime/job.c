/* The job's state, its public start, and its end. */
#include "runtime/job.h"

#include "runtime/agreement.h"
#include "runtime/backoff.h"
#include "runtime/diagnosis/control_channel.h"
#include "runtime/diagnosis/lateness.h"
#include "runtime/diagnosis/log_queries.h"
#include "runtime/diagnosis/watchdog.h"
#include "runtime/engine.h"
#include "runtime/helper.h"
#include "runtime/private_memory.h"
#include "runtime/report.h"
#include "runtime/team.h"

#include <stdlib.h>

job the_job;
static atomic_bool out_of_step;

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

const locality *job_locality(int rank)
{
    return &the_job.localities[rank];
}

traffic job_traffic(void)
{
    return (traffic){the_job.messages_sent, the_job.messages_received, the_job.bytes_sent};
}

bool job_is_out_of_step(void)
{
    return out_of_step;
}

coll_status job_fall_out_of_step(coll_status status)
{
    out_of_step = the_job.broken = true;
    return status;
}

static coll_status check_start(coll_team *const *world)
{
    if (!world)
        return fail(COLL_ERROR_ARGUMENT, "coll_init needs an address for the world");
    if (the_job.running)
        return fail(COLL_ERROR_STATE, "libcoll is running already");
    out_of_step = false;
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

void job_dismantle(void)
{
    helper_stop();
    watchdog_stop();
    engine_abandon_all();
    control_channel_close();
    log_queries_close();
    if (the_job.world)
        team_release(the_job.world);
    if (the_job.shim)
        the_job.shim->close(the_job.shim);
    pool_detach(&the_job.pool);
    private_memory_free();
    policy_free(&the_job.policy);
    free(the_job.addresses);
    free(the_job.localities);
    if (the_job.bootstrap.close && !out_of_step)
        the_job.bootstrap.close(the_job.bootstrap.context);
    the_job = (job){0};
}

/* Waits for all ranks outside the shim. Learns whether any of them has failed, or has used the
 * shim. */
static coll_status meet(coll_status mine, bool *any_used_network)
{
    bool used = the_job.used_network, *all;
    coll_status status = agree(mine, &used, sizeof used, (void **)&all);
    *any_used_network = all && memchr(all, true, (size_t)the_job.bootstrap.size);
    free(all);
    return status;
}

static coll_status soundness(void)
{
    if (!the_job.broken)
        return COLL_OK;
    /* The call may have been one of libcoll's own, whose status nobody saw. */
    return fail(COLL_ERROR_PEER, "a call %s earlier, so the job cannot end in order",
                the_job.lacked_memory ? "ran out of memory" : "failed");
}

static coll_status report_together(bool *any_used_network)
{
    engine_drain_all();
    coll_status status = soundness();
    if (status == COLL_OK)
        status = report_write(the_job.world);
    /* After a failure the others may be in any of the report's collectives. */
    return status == COLL_OK ? meet(status, any_used_network) : job_fall_out_of_step(status);
}

/* The helper pushes out the last messages until all ranks are done. Then all stop polling before
 * any closes, since UCX takes a connection that closes under it for a fault. */
static coll_status part_in_order(void)
{
    bool used_network;
    teams_end_calls();
    if (!the_job.settings.report && !the_job.broken)
        engine_drain_all();
    lateness_compare_all();
    /* A rank that waits for a call which this one never made will ask. An MPI library has held the
     * ranks together until none could. */
    if (log_queries_use_messages() && !the_job.policy.has_host) {
        helper_rouse();
        for (backoff wait = {0}; !log_queries_settle();)
            backoff_pause(&wait);
    }
    coll_status status = meet(soundness(), &used_network);
    if (status == COLL_OK && the_job.settings.report)
        status = report_together(&used_network);
    helper_stop();
    watchdog_stop();
    return status == COLL_OK && used_network ? meet(COLL_OK, &used_network) : status;
}

coll_status coll_finalize(void)
{
    if (!the_job.running)
        return fail(COLL_ERROR_STATE, "libcoll is not running");
    coll_status status = soundness();
    /* A host's ranks all go on to its own finalize. A native rank that has failed leaves at once
     * and without a word to the launcher, which then ends those that wait for it. */
    if (status == COLL_OK || the_job.policy.has_host)
        status = part_in_order();
    else
        the_job.bootstrap.close = NULL;
    job_dismantle();
    report_clear();
    return status;
}
