/* A cache of the plans of short calls, shared by all teams of the process that have the same
 * layout. Building such a plan takes longer than the call, and a program may have hundreds of
 * copies of a communicator, each with many lengths. plan_making.c looks here when a team's own
 * cache has missed. A lock guards it, so any thread may call. */
#ifndef RUNTIME_PLANNING_SHARED_PLANS_H
#define RUNTIME_PLANNING_SHARED_PLANS_H

#include "runtime/state/team_state.h"

/* Looks up the key of a regular collective. Returns NULL, or an entry with a reference for the
 * caller. */
cached_plan *shared_plan_find(const coll_team *team, plan_key key);
/* Offers a new entry of the team's. If it is small enough to keep, the cache takes its own
 * reference. */
void shared_plan_offer(const coll_team *team, cached_plan *entry);
/* Empties the cache. Call it when the rules have changed, and at the end of the job. */
void shared_plans_forget(void);

#endif
