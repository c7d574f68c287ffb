#include "runtime/job/job_end.h"

#include "runtime/diagnosis/control_channel.h"
#include "runtime/diagnosis/deaths.h"
#include "runtime/diagnosis/log_queries.h"
#include "runtime/diagnosis/watchdog.h"
#include "runtime/execution/private_memory.h"
#include "runtime/job/agreement.h"
#include "runtime/measuring/findings.h"
#include "runtime/profile/profile.h"
#include "runtime/profile/recording/arrivals.h"
#include "runtime/progress/messages.h"
#include "runtime/progress/side_sums.h"
#include "runtime/progress/spare_requests.h"
#include "runtime/teams/spare_teams.h"
#include "runtime/teams/team.h"
#include "runtime/waiting/helper.h"
#include "runtime/waiting/waiting.h"

#include <stdlib.h>

#define ENDS_OUT_OF_ORDER "a call %s earlier, so the job cannot end in order"

void job_dismantle(job *self)
{
    helper_stop();
    watchdog_stop();
    engine_abandon_all();
    side_sums_abandon_all();
    messages_close();
    teams_end_with_job();
    deaths_close();
    profile_close();
    findings_forget();
    control_channel_close();
    log_queries_close();
    spare_teams_forget();
    if (self->world)
        team_release(self->world);
    if (self->services.shim)
        self->services.shim->close(self->services.shim);
    self->services.shim = NULL;
    memory_manager_close(&self->memory_manager);
    heap_windows_close(&self->heap_windows);
    pool_detach(&self->pool);
    private_memory_free_kept();
    spare_requests_free();
    policy_free(&self->policy);
    directory_close(&self->directory);
    if (self->bootstrap.close && !self->services.has_deserted)
        self->bootstrap.close(self->bootstrap.context);
    self->running = false;
}

/* A barrier over the bootstrap, not the shim, which also tells whether any rank has failed. */
static coll_status meet(job *self, coll_status mine)
{
    const bootstrap *ranks = &self->bootstrap;
    enum { FAILED, LACKED_MEMORY, ONE_IS_SOUND, FACTS };
    /* The lowest rank that has failed has the largest value. */
    uint32_t own = (uint32_t)(ranks->size - ranks->rank),
             most[FACTS] = {mine == COLL_OK ? 0 : own, self->services.lacked_memory ? own : 0,
                            mine == COLL_OK};
    coll_status status =
        ranks->part ? ranks->part(ranks->context, most, FACTS) : agree_on_status(self, mine);
    if (status != COLL_OK || !most[FAILED])
        return status;
    if (!most[ONE_IS_SOUND] && !most[LACKED_MEMORY])
        return mine;
    uint32_t first = most[LACKED_MEMORY] ? most[LACKED_MEMORY] : most[FAILED];
    return fail(COLL_ERROR_PEER, "on rank %d: " ENDS_OUT_OF_ORDER, ranks->size - (int)first,
                most[LACKED_MEMORY] ? "ran out of memory" : "failed");
}

/* With a host MPI, a rank may simply leave if no other can need its answers or its connections. */
static bool ranks_must_meet(const job *self)
{
    const shim *network = self->services.shim;
    return !self->policy.has_host || self->settings.measure ||
           settings_need_profile(&self->settings) || self->settings.timeout > 0 ||
           log_queries_use_messages() || network->has_connections;
}

static bool is_broken(job *self)
{
    return self->services.has_broken_team || self->services.has_deserted;
}

static coll_status soundness(job *self)
{
    if (!is_broken(self))
        return COLL_OK;
    /* The call may have been one of libcoll's own, whose status nobody saw. */
    return fail(COLL_ERROR_PEER, ENDS_OUT_OF_ORDER,
                self->services.lacked_memory ? "ran out of memory" : "failed");
}

static coll_status report_together(job *self)
{
    wait_for_all_requests();
    coll_status status = soundness(self);
    if (status == COLL_OK)
        status = profile_conclude(self->world);
    /* After a failure the others may be in any of the report's collectives. */
    return status == COLL_OK ? meet(self, status) : job_desert(self, status);
}

/* The helper pushes out the last messages until all ranks are done. Then all stop polling before
 * any closes, since UCX takes a connection that closes under it for a fault. */
static coll_status part_in_order(job *self)
{
    teams_end_calls();
    if (!settings_need_profile(&self->settings) && !is_broken(self))
        wait_for_all_requests();
    arrivals_compare_all();
    /* A rank that waits for a call which this one never made will query this rank's log. With a
     * host MPI, the bootstrap answers such queries while it waits. */
    if (log_queries_use_messages() && !self->policy.has_host) {
        helper_rouse();
        for (backoff wait = {0}; !log_queries_settle();)
            backoff_pause(&wait);
    }
    coll_status status = ranks_must_meet(self) ? meet(self, soundness(self)) : soundness(self);
    if (status == COLL_OK && settings_need_profile(&self->settings))
        status = report_together(self);
    helper_stop();
    watchdog_stop();
    return status == COLL_OK && self->services.shim->has_connections ? meet(self, COLL_OK) : status;
}

coll_status job_wind_up(job *self)
{
    profile_end_run();
    coll_status status = soundness(self);
    /* With a host MPI, all ranks go on to the host's own finalize. A native rank that has failed
     * leaves at once, without finalizing with the launcher, which then ends the ranks that wait for
     * it. */
    if (status == COLL_OK || self->policy.has_host)
        return part_in_order(self);
    self->bootstrap.close = NULL;
    return status;
}
