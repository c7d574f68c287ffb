/* Keeps the private memory of the last few freed teams, with their layouts and plans. team.c puts
 * teams here, and team_making.c takes them. Any thread may call.
 *
 * A plan depends only on the call, the layout and the rank, so a later team of the same ranks can
 * use it. A plan cache still belongs to one team at a time. No other rank can tell whether a rank
 * has found a spare team, so ranks may free teams in any order. */
#ifndef RUNTIME_TEAMS_SPARE_TEAMS_H
#define RUNTIME_TEAMS_SPARE_TEAMS_H

#include "runtime/state/team_state.h"

/* Keeps or frees a team that owns nothing but its layout, its plans and its spare memory. */
void spare_team_put(coll_team *team);
/* Returns a spare team of these ranks of the job, in this order, or NULL. All but its layout, plans
 * and spare memory is zeroed. */
coll_team *spare_team_take(const int *job_ranks, int size);
/* Frees the spare teams, and prevents the live ones from becoming spare. Call it when their plans
 * no longer hold: at the job's end, or after a tool has changed the policy. */
void spare_teams_forget(void);

#endif
