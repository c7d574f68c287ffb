/* The path of every collective: find its plan in the cache, add it to the call log, and give it to
 * the executor if it blocks, or to the progress engine if it is a request. The program's calls come
 * from runtime/teams/submit.h and runtime/measuring/, and libcoll's own from several folders.
 *
 * All members must make a team's calls in the same order, one thread at a time. An operation's
 * arrays and reduction need to live only until these functions return. A call that is left to the
 * host MPI returns STATUS_FOR_HOST. */
#ifndef RUNTIME_CALLS_CALLS_H
#define RUNTIME_CALLS_CALLS_H

#include "runtime/progress/engine.h"

/* Makes a blocking call, with the choice that measuring has for it. Unless `repeats` is NULL, the
 * team may remember the call. call_recall then serves equal calls, and decrements *repeats, until
 * that is 0. */
coll_status call_run(coll_team *team, const operation *wanted, choice_code measured,
                     uint32_t *repeats);

/* The fast path for a repeated blocking call. If the team remembers the call and can make it at
 * once, this claims the team's plans, counts one repeat, and returns the entry, which the caller
 * must pass to call_run_bound. Otherwise it returns NULL, with nothing claimed. */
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

/* Starts a nonblocking call. Never waits for another rank. */
coll_status call_start(coll_team *team, const operation *wanted, choice_code measured,
                       coll_request **request);
/* Adds one of the program's calls to the team's history, without making it. */
void call_log_only(coll_team *team, const operation *wanted);
/* Makes a persistent request, which call_restart can start any number of times. */
coll_status call_prepare(coll_team *team, const operation *wanted, coll_request **request);
void call_restart(coll_request *request, choice_code measured);

/* Makes a blocking call for libcoll's own use. Such calls, like those of operation_detach and
 * operation_begin, never go to the host MPI and do not appear in the profile. */
coll_status operation_run_internal(coll_team *team, const operation *wanted);
/* Starts an internal call that nobody waits for, and calls `then` when it is over. If the call
 * cannot be queued, this fails and `then` is not called. */
coll_status operation_detach(coll_team *team, const operation *wanted, call_label label,
                             epilogue *then, void *context);
/* Like operation_detach, for a call that the caller will soon wait for. It takes its first steps at
 * once, and rouses the helper thread only if it sends messages. */
coll_status operation_begin(coll_team *team, const operation *wanted, epilogue *then,
                            void *context);

#endif
