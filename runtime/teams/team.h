/* Teams, beyond what <coll/coll.h> offers. */
#ifndef RUNTIME_TEAMS_TEAM_H
#define RUNTIME_TEAMS_TEAM_H

#include "tuning/decision.h"

/* For the job to give to its teams. */
extern const struct team_hooks usual_team_hooks;

/* As coll_team_free, without its checks. */
void team_drop(coll_team *team);
/* The program makes no more calls on any team. Ranks that wait for one then fail. */
void teams_end_calls(void);
/* Breaks the teams that the program has not freed, so that no later job can make calls on them. */
void teams_end_with_job(void);
const layout *team_layout(const coll_team *team);

/* For tools. All members make the same choice, which goes before settings and tables wherever it
 * accepts the call; NULL takes it back. Copies of the team inherit it. */
coll_status team_prefer(coll_team *team, collective kind, const choice *preferred);

#endif
