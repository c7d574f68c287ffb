/* The way of a call: into the log, through the plan cache, and to the executor or the engine. The
 * operation's arrays and reduction need to live only during these functions. */
#ifndef RUNTIME_CALLS_CALLS_H
#define RUNTIME_CALLS_CALLS_H

#include "runtime/progress/engine.h"

/* `measured` is the choice that measuring has for the call. Unless `repeats` is NULL, the team may
 * remember the call, and make as many more like it with that choice as the counter then says. */
coll_status call_run(coll_team *team, const operation *wanted, choice_code measured,
                     uint32_t *repeats);

/* Claims the team's plans, and counts one repeat, if the team remembers such a call and can make it
 * at once. The entry then goes to call_run_bound. Returns NULL otherwise, and the call goes another
 * way. */
static ALWAYS_INLINE cached_plan *call_recall(coll_team *team, const operation *wanted)
{
    team_claim_plans(team);
    const recent_call *last = plan_cache_recall(&team->cache, wanted);
    if (!last || !*last->repeats || atomic_load_explicit(&team->queued, memory_order_acquire) ||
        atomic_load_explicit(&team->failure, memory_order_relaxed)) {
        plan_cache_unclaim(&team->cache);
        return NULL;
    }
    --*last->repeats;
    return last->entry;
}

coll_status call_run_bound(coll_team *team, cached_plan *entry, const operation *wanted);

/* Never waits for another rank. */
coll_status call_start(coll_team *team, const operation *wanted, choice_code measured,
                       coll_request **request);
/* Enters a call of the program's in the team's history, without making it. */
void call_log_only(coll_team *team, const operation *wanted);
/* A request that is not started yet, and that call_restart starts any number of times. */
coll_status call_prepare(coll_team *team, const operation *wanted, coll_request **request);
void call_restart(coll_request *request, choice_code measured);

/* These three are for calls of libcoll's own: never the MPI library's, and not in the profile. */
coll_status operation_run_internal(coll_team *team, const operation *wanted);
/* Nobody waits for it. If it cannot be queued, the epilogue is not called. */
coll_status operation_detach(coll_team *team, const operation *wanted, call_label label,
                             epilogue *then, void *context);
/* The same for a call that the caller will soon wait for. It takes its first steps at once, and
 * starts no helper thread. */
coll_status operation_begin(coll_team *team, const operation *wanted, epilogue *then,
                            void *context);

#endif
