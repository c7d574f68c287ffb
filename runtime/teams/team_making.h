/* Makes teams: from a list of the job's ranks, or as children of another team. runtime/job/ and the
 * MPI layer's communicators call this, and coll_team_dup and coll_team_split are built on it. Every
 * function is collective. Making a child counts as a call on the parent, so all members must make
 * children in the same order. */
#ifndef RUNTIME_TEAMS_TEAM_MAKING_H
#define RUNTIME_TEAMS_TEAM_MAKING_H

#include "runtime/state/team_state.h"
#include "transport/bootstrap/bootstrap.h"

/* Makes a team of these ranks of the job, in this order. Its members call it together, and agree
 * through one allgather of the bootstrap, whose ranks are the team's. A member that cannot go on
 * passes NULL for the ranks. All succeed or all fail. Threads may make teams at once. */
coll_status team_create(job_services *job, const int *job_ranks, const bootstrap *members,
                        coll_team **made);
/* Like team_create, from a layout, which it takes over. */
coll_status team_create_laid_out(job_services *job, layout *laid_out, const bootstrap *members,
                                 coll_team **made);

/* Makes a team of some of the parent's ranks, in this order; if `ranks` is NULL, of all. Every
 * member of the parent calls it, with a size of 0 if it joins no team. It seldom waits, and less so
 * after reservations_prepare.
 *
 * A failure that leaves *child NULL has happened on all members, unless job_is_out_of_step. If this
 * rank alone fails, or the parent is broken, *child is a broken team, and the other members' first
 * call on the child fails. */
coll_status team_derive(coll_team *parent, const int *ranks, int size, coll_team **child);

/* Copies a team in two steps, for MPI_Comm_idup. team_copy_begin never waits, and returns NULL only
 * if out of memory. team_copy_finish waits until all members have begun, and returns NULL on all of
 * them if one had no room for another team. */
typedef struct pending_copy pending_copy;
pending_copy *team_copy_begin(coll_team *parent);
coll_team *team_copy_finish(pending_copy *pending);

#endif
