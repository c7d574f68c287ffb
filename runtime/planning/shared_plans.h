/* The plans of short calls, shared by all teams of one layout. Building such a plan takes longer
 * than the call, and a program may have hundreds of copies of a communicator, each with many
 * lengths. A team looks here when its own cache has missed. Any thread may call. */
#ifndef RUNTIME_PLANNING_SHARED_PLANS_H
#define RUNTIME_PLANNING_SHARED_PLANS_H

#include "runtime/state/team_state.h"

/* For a regular collective's key. Returns a held entry, or NULL. */
cached_plan *shared_plan_find(const coll_team *team, plan_key key);
/* Offers a new entry of the team's. It is held if it is short enough to keep. */
void shared_plan_offer(const coll_team *team, cached_plan *entry);
/* For when the rules have changed, and for the job's end. */
void shared_plans_forget(void);

#endif
