/* Deciding on a call, and building the entry of the plan cache that serves it. */
#ifndef RUNTIME_PLANNING_PLAN_MAKING_H
#define RUNTIME_PLANNING_PLAN_MAKING_H

#include "runtime/state/team_state.h"

/* Of a collective that hides its sizes. Zeros without memory. */
length_limits limits_for(coll_team *team, const operation *wanted, uint64_t flags);
/* What the decision on the program's call is asked. */
workload workload_for(const coll_team *team, const operation *wanted);
/* The choice that a tool has set with team_prefer, or NULL. */
const choice *preferred_choice(const coll_team *team, collective kind);
/* Adds the entry to the team's cache. Returns NULL without memory. */
cached_plan *plan_make(coll_team *team, const operation *wanted, plan_key key, key_words words);
log_entry log_entry_for(const operation *wanted, bool internal, int ranks);
/* What the call gets without measuring. Without memory, no choice is made. */
decision usual_decision(coll_team *team, const operation *wanted);

#endif
