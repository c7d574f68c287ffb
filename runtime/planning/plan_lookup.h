/* Finds the plan for a call. Calls whose lengths tend to change share plans that are built for
 * bounds (algorithms/call/bounds.h): bcast, allgatherv, and those that hide their sizes. */
#ifndef RUNTIME_PLANNING_PLAN_LOOKUP_H
#define RUNTIME_PLANNING_PLAN_LOOKUP_H

#include "runtime/state/team_state.h"

/* `flags` may have KEY_INTERNAL, KEY_NO_SINGLE_COPY and key_flags_of a choice. Makes the plan if
 * need be, and returns NULL without memory. The entry may go at the next lookup, unless it is held.
 */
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
