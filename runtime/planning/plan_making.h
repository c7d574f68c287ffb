/* Chooses the algorithm for a call, and builds its entry in the team's plan cache. plan_lookup.c
 * calls this after a miss, and measuring asks it about the usual choice. Nothing here communicates:
 * all ranks decide alike because they have the same facts. Callers of plan_make and limits_for must
 * have claimed the team's plans; usual_decision claims them itself. */
#ifndef RUNTIME_PLANNING_PLAN_MAKING_H
#define RUNTIME_PLANNING_PLAN_MAKING_H

#include "runtime/state/team_state.h"

/* The lengths at which a block changes its route, for a collective that hides its sizes. All zeros
 * if out of memory. */
length_limits limits_for(coll_team *team, const operation *wanted, uint64_t flags);
/* Describes the call and its team as the decision (tuning/decision.h) takes them. */
workload workload_for(const coll_team *team, const operation *wanted);
/* The choice that a tool has set with team_prefer, or NULL. */
const choice *preferred_choice(const coll_team *team, collective kind);
/* Builds the call's entry, or finds a shared one, and adds it to the team's cache. Returns NULL if
 * out of memory. */
cached_plan *plan_make(coll_team *team, const operation *wanted, plan_key key, key_words words);
log_entry log_entry_for(const operation *wanted, bool internal, int ranks);
/* The decision that the call gets without measuring. If out of memory, it has no choice. */
decision usual_decision(coll_team *team, const operation *wanted);

#endif
