/* Finds the plan for a call in the team's cache, and has it built if it is missing. runtime/calls/
 * calls this after claiming the team's plans (team_claim_plans). Calls whose lengths tend to change
 * share plans that are built for upper bounds (algorithms/call/bounds.h): bcast, allgatherv, and
 * the collectives in which a rank knows only its own blocks' sizes. */
#ifndef RUNTIME_PLANNING_PLAN_LOOKUP_H
#define RUNTIME_PLANNING_PLAN_LOOKUP_H

#include "runtime/state/team_state.h"

/* Returns the call's entry, which it makes if need be, or NULL if out of memory. `flags` may have
 * KEY_INTERNAL, KEY_NO_SINGLE_COPY and key_flags_of a choice. The next lookup may evict the entry,
 * unless the caller holds it. */
cached_plan *plan_look_up(coll_team *team, const operation *wanted, uint64_t flags);

/* Looks in the cache only. NULL does not mean that no plan exists: call plan_look_up next. */
static ALWAYS_INLINE cached_plan *plan_at_hand(const coll_team *team, const operation *wanted,
                                               choice_code measured)
{
    return collective_is_irregular(wanted->collective)
               ? NULL
               : plan_cache_find(&team->cache, plan_key_of(wanted, key_flags_of(measured)), NULL);
}

#endif
