#include "runtime/job/job.h"

#include "runtime/job/job_end.h"
#include "runtime/job/job_start.h"
#include "runtime/teams/team.h"
#include "runtime/teams/team_making.h"
#include "support/system/float_mode.h"

/* The job is static because teams point at its services, and the program may free a team after the
 * job has ended. */
static job current;

coll_status job_start(const bootstrap *start, const job_host *host, coll_team **world)
{
    if (current.running)
        return fail(COLL_ERROR_STATE, "libcoll is running already");
    current = (job){.running = true,
                    .bootstrap = *start,
                    .host = host ? *host : (job_host){0},
                    .services = {&current.settings, &current.policy,
                                 .has_threads = !host || !host->bars_threads,
                                 .hooks = &usual_team_hooks}};
    float_mode programs = float_mode_reset();
    coll_status status = job_set_up(&current);
    float_mode_restore(&programs);
    if (status != COLL_OK) {
        job_dismantle(&current);
        return status;
    }
    if (start->rank == 0)
        settings_print_warnings();
    *world = current.world;
    return COLL_OK;
}

coll_status job_finish(void)
{
    coll_status status = job_wind_up(&current);
    job_dismantle(&current);
    return status;
}

bool job_is_running(void)
{
    return current.running;
}

bool job_is_out_of_step(void)
{
    return current.services.has_deserted;
}

const coll_team *job_world(void)
{
    return current.running ? current.world : NULL;
}

const settings *job_settings(void)
{
    return &current.settings;
}

const shim *job_shim(void)
{
    return current.services.shim;
}

const char *job_transport_reason(void)
{
    return current.transport_reason;
}

policy *job_policy(void)
{
    return &current.policy;
}

const locality *job_locality(int rank)
{
    return &current.localities[rank];
}

coll_status job_create_team(const int *job_ranks, const bootstrap *members, coll_team **made)
{
    return team_create(&current.services, job_ranks, members, made);
}

traffic job_traffic(void)
{
    const traffic_counts *counts = &current.services.traffic;
    return (traffic){counts->messages_sent, counts->messages_received, counts->bytes_sent};
}
