/* A team's life once its members have made it: its queries, its name, and its destruction. */
#include "runtime/teams/team.h"

#include "runtime/diagnosis/faults.h"
#include "runtime/diagnosis/log_queries.h"
#include "runtime/diagnosis/message_stall.h"
#include "runtime/diagnosis/stall.h"
#include "runtime/diagnosis/team_list.h"
#include "runtime/measuring/measuring.h"
#include "runtime/profile/recording/arrivals.h"
#include "runtime/state/team_failure.h"
#include "runtime/teams/reservations.h"
#include "runtime/teams/spare_teams.h"
#include "runtime/teams/team_numbers.h"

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

void coll_team_set_name(coll_team *team, const char *name)
{
    if (!team || !name)
        return;
    size_t length = strnlen(name, sizeof team->name - 1);
    team_list_pause();
    memcpy(team->name, name, length);
    team->name[length] = '\0';
    team->profile.description = NULL;
    team_list_resume();
}

coll_status team_prefer(coll_team *team, collective kind, const choice *preferred)
{
    if (!team->preferred && !(team->preferred = calloc(COLLECTIVES, sizeof *team->preferred)))
        return fail_for_memory();
    team->preferred[kind] = preferred ? *preferred : (choice){0};
    team->has_usual_plans = false;
    plan_cache_clear(&team->cache);
    return COLL_OK;
}

const layout *team_layout(const coll_team *team)
{
    return team->transport.layout;
}

static void destroy(coll_team *team)
{
    team_list_remove(team);
    /* Messages may still come for a broken team, so its number stays taken. */
    if (!team->failure)
        team_number_return(team->transport.number);
    if (team->transport.node)
        node_team_close(team->transport.node, team->failure);
    reservations_free(team);
    free(team->transport.numbers);
    graph_release(team->graph);
    free(team->preferred);
    arrivals_forget_team(team);
    measuring_forget_team(team);
    free(team->failure_message);
    if (team->owner)
        team_release(team->owner);
    spare_team_put(team);
}

const team_hooks usual_team_hooks = {.explain_fault = fault_explain,
                                     .examine_stall = stall_examine,
                                     .examine_message = message_examine,
                                     .has_failed = member_has_failed,
                                     .announce_failure = failure_announce,
                                     .answer_peers = log_queries_serve,
                                     .destroy = destroy};

/* A team that has outlived its job has had its arrival times compared already. */
void team_drop(coll_team *team)
{
    call_log_end(&team->history, team->user_calls);
    if (!team->has_outlived_job)
        arrivals_compare(team);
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

static void outlive_job(coll_team *team, void *unused)
{
    (void)unused;
    team_end(team, COLL_ERROR_STATE, "the team's job has ended");
    team->has_outlived_job = true;
}

void teams_end_with_job(void)
{
    team_list_visit(outlive_job, NULL);
}
