/* The private memory of the last few teams that were freed, with their layouts and plans.
 *
 * A plan depends on the call, the layout and the rank, so a later team of the same ranks can use
 * it. A cache has one team at a time, so threads need no lock for it. Whether a rank finds a spare
 * team changes nothing that another rank sees. Any thread may call. */
#ifndef RUNTIME_TEAMS_SPARE_TEAMS_H
#define RUNTIME_TEAMS_SPARE_TEAMS_H

#include "runtime/state/team_state.h"

/* Keeps or frees a team that owns nothing but its layout, its plans and its spare memory. */
void spare_team_put(coll_team *team);
/* A team of these ranks of the job that has those three, and is zeroed otherwise; or NULL. */
coll_team *spare_team_take(const int *job_ranks, int size);
/* Frees them, and keeps none of the teams that exist now: their plans no longer hold. */
void spare_teams_forget(void);

#endif
