/* Teams, beyond what <coll/coll.h> offers. */
#ifndef RUNTIME_TEAM_H
#define RUNTIME_TEAM_H

#include "transport/bootstrap/bootstrap.h"

/* Makes a team of these ranks of the job, in this order. Its members call it together, and agree
 * through one allgather of the bootstrap, whose ranks are the team's. A member that cannot go on
 * passes NULL for the ranks. All succeed or all fail. Threads may make teams at once. */
coll_status team_create(const int *job_ranks, const bootstrap *members, coll_team **made);
/* The name in messages. It is copied. */
void team_set_name(coll_team *team, const char *name);

#endif
