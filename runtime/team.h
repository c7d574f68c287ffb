/* Teams, beyond what <coll/coll.h> offers. */
#ifndef RUNTIME_TEAM_H
#define RUNTIME_TEAM_H

#include "runtime/operation.h"
#include "transport/bootstrap/bootstrap.h"
#include "tuning/decision.h"

/* Makes a team of these ranks of the job, in this order. Its members call it together, and agree
 * through one allgather of the bootstrap, whose ranks are the team's. A member that cannot go on
 * passes NULL for the ranks. All succeed or all fail. Threads may make teams at once. */
coll_status team_create(const int *job_ranks, const bootstrap *members, coll_team **made);
/* The name in messages. It is copied. */
void team_set_name(coll_team *team, const char *name);
/* Another reference to a broken team, or NULL if the team is sound. */
coll_team *team_share_if_broken(coll_team *team);
/* As coll_team_free, also for such a reference to the world. */
void team_drop(coll_team *team);
/* The program makes no more calls on any team. Ranks that wait for one then fail. */
void teams_end_calls(void);
const layout *team_layout(const coll_team *team);

/* For tools. All members make the same wish, which goes before settings and tables wherever it
 * accepts the call; NULL takes it back. Copies of the team inherit it. */
coll_status team_prefer(coll_team *team, collective kind, const choice *preferred);

#endif
