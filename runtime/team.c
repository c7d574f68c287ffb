/* A team's life, from when its members have agreed on it. */
#include "runtime/team.h"

#include "runtime/diagnosis/lateness.h"
#include "runtime/diagnosis/team_list.h"
#include "runtime/diagnosis/watchdog.h"
#include "runtime/team_numbers.h"
#include "support/last_words.h"

#include <stdio.h>
#include <stdlib.h>

int coll_team_rank(const coll_team *team)
{
    return team ? team->rank : -1;
}

int coll_team_size(const coll_team *team)
{
    return team ? team->size : 0;
}

void team_set_name(coll_team *team, const char *name)
{
    size_t length = strnlen(name, sizeof team->name - 1);
    team_list_pause(team);
    memcpy(team->name, name, length);
    team->name[length] = '\0';
    team_list_resume(team);
}

coll_status team_prefer(coll_team *team, collective kind, const choice *preferred)
{
    if (!team->preferred && !(team->preferred = calloc(COLLECTIVES, sizeof *team->preferred)))
        return fail_for_memory();
    team->preferred[kind] = preferred ? *preferred : (choice){0};
    plan_cache_clear(&team->cache);
    return COLL_OK;
}

const layout *team_layout(const coll_team *team)
{
    return team->layout;
}

void team_hold(coll_team *team)
{
    atomic_fetch_add_explicit(&team->users, 1, memory_order_relaxed);
}

void team_release(coll_team *team)
{
    if (atomic_fetch_sub_explicit(&team->users, 1, memory_order_acq_rel) > 1)
        return;
    team_list_remove(team);
    /* Messages and signals may still come for a broken team, so its number and areas stay taken.
     * After the job there is no pool to give areas back to. */
    if (!team->failure) {
        team_number_return(team->links[team->rank].number);
        if (the_job.pool.memory)
            frames_abandon(&team->frames);
    }
    plan_cache_clear(&team->cache);
    layout_release(team->layout);
    free(team->private_memory);
    free(team->preferred);
    free(team->timed);
    free(team->failure_message);
    free(team);
}

void team_drop(coll_team *team)
{
    if (the_job.running) {
        call_log_end(&team->history, team->user_calls);
        lateness_compare(team);
    }
    team_release(team);
}

static void end_calls(coll_team *team, void *unused)
{
    (void)unused;
    call_log_end(&team->history, team->user_calls);
}

void teams_end_calls(void)
{
    team_list_visit(end_calls, NULL);
}

coll_status coll_team_free(coll_team *team)
{
    if (team && team == the_job.world)
        return fail(COLL_ERROR_ARGUMENT, "the world is freed by coll_finalize");
    if (team)
        team_drop(team);
    return COLL_OK;
}

bool team_end(coll_team *team, coll_status status, const char *message)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    bool first = !team->failure;
    if (first) {
        team->failure_message = strdup(message);
        team->failure = status;
        if (status == COLL_ERROR_MEMORY)
            the_job.lacked_memory = true;
        the_job.broken = true;
    }
    pthread_mutex_unlock(&lock);
    return first;
}

void team_locate_failure(const coll_team *team)
{
    const locality *place = layout_locality(team->layout, team->rank);
    explain_failure("a call on %s failed on rank %d (%s, pid %d): %s", team->name, team->rank,
                    place->hostname, place->pid, coll_error_message());
}

coll_status team_break_from(coll_team *team, coll_status status, uint64_t serial)
{
    bool first = team_end(team, status, coll_error_message());
    if (the_job.settings.timeout == 0)
        call_log_fail(&team->history, serial, team->failure);
    if (first && the_job.settings.timeout > 0)
        watchdog_announce_failure(team);
    else if (first && status == COLL_ERROR_MISMATCH && the_job.settings.check)
        say_last_words("%s", coll_error_message());
    return team_failure(team);
}

coll_status team_break(coll_team *team, coll_status status)
{
    team_locate_failure(team);
    return team_break_from(team, status, team->history.calls);
}

coll_team *team_share_if_broken(coll_team *team)
{
    if (!team->failure)
        return NULL;
    team_hold(team);
    return team;
}

coll_status team_failure(const coll_team *team)
{
    coll_status status = team->failure;
    return fail(status, "%s",
                team->failure_message ? team->failure_message
                                      : "an earlier call on the team failed");
}
