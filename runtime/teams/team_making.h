/* Making teams of any ranks. <coll/coll.h> has the ways from one team to another. */
#ifndef RUNTIME_TEAMS_TEAM_MAKING_H
#define RUNTIME_TEAMS_TEAM_MAKING_H

#include "runtime/state/team_state.h"
#include "transport/bootstrap/bootstrap.h"

/* Makes a team of these ranks of the job, in this order. Its members call it together, and agree
 * through one allgather of the bootstrap, whose ranks are the team's. A member that cannot go on
 * passes NULL for the ranks. All succeed or all fail. Threads may make teams at once. */
coll_status team_create(job_services *job, const int *job_ranks, const bootstrap *members,
                        coll_team **made);
/* The same from a layout, which it takes over. */
coll_status team_create_laid_out(job_services *job, layout *laid_out, const bootstrap *members,
                                 coll_team **made);

/* Makes a team of some of the parent's ranks, in this order; with NULL, of all. Every member of the
 * parent calls it, those that join no team with the size 0. It seldom waits, and less so after
 * reservations_prepare. A failure without a child has happened on all members, unless the job is
 * out of step. One of this rank alone, or of a broken parent, gives a broken child, and the others'
 * first call on theirs fails. */
coll_status team_derive(coll_team *parent, const int *ranks, int size, coll_team **child);

/* A copy of a team whose making never waits at first. All members begin it together, and it is NULL
 * only for lack of memory. Finishing waits for all to have begun, and returns NULL on all of
 * them if one had no room. */
typedef struct pending_copy pending_copy;
pending_copy *team_copy_begin(coll_team *parent);
coll_team *team_copy_finish(pending_copy *pending);

#endif
