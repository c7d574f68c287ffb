/* The operations on teams that <coll/coll.h> does not offer, for runtime/job/, the MPI layer and
 * the tools. None may run while another thread is making a call on the same team.
 * runtime/state/team_state.h has the structure. */
#ifndef RUNTIME_TEAMS_TEAM_H
#define RUNTIME_TEAMS_TEAM_H

#include "tuning/decision.h"

/* The hooks that the job gives to all its teams. */
extern const struct team_hooks usual_team_hooks;

/* Like coll_team_free, without its checks. */
void team_drop(coll_team *team);
/* Logs that the program makes no more calls on any team. Ranks that wait for one then fail. */
void teams_end_calls(void);
/* Breaks the teams that the program has not freed, so that no later job can make calls on them. */
void teams_end_with_job(void);
const layout *team_layout(const coll_team *team);

/* Lets a tool force a choice, which overrides settings and tables for every call that it accepts.
 * All members must make the same choice. NULL removes it. Copies of the team inherit it. */
coll_status team_prefer(coll_team *team, collective kind, const choice *preferred);

#endif
