#include "runtime/waiting/waiting.h"

#include "runtime/waiting/backoff.h"
#include "runtime/waiting/helper.h"

#include <sched.h>

/* A helper with its own core gets this many seconds to finish a long request before the waiting
 * thread takes over, since the data is in the helper's caches. */
#define HELPER_GRACE 100e-6
/* A pause also serves the host MPI and other requests. So even a wait that keeps moving, as other
 * traffic can make it seem to, pauses once after so many looks. */
enum { MOVES_A_PAUSE = 256 };

blocked_threads waiters_for_any_team;

void blocked_threads_add(blocked_threads *waiters)
{
    waiters->now++;
    waiters->so_far++;
}

/* What a thread waits for. Exactly one field is set. */
typedef struct awaited {
    active_call *call;
    const coll_request *request;
    const atomic_int *count; /* the wait ends when it is 0 */
    const message *message;
} awaited;

/* Returns whether the wait is over. */
static ALWAYS_INLINE bool look(awaited what, unsigned spins, backoff *wait, bool *moved)
{
    if (what.message) {
        *moved = messages_progress();
        return message_is_done(what.message);
    }
    if (!what.call) {
        *moved = engine_progress(what.request, spins);
        return what.request ? request_is_done(what.request)
                            : atomic_load_explicit(what.count, memory_order_acquire) == 0;
    }
    *moved = active_call_poll_network(what.call);
    bool over = active_call_resume(what.call, spins, true);
    *moved |= what.call->execution.moved;
    wait->futex = what.call->execution.futex;
    wait->is_for_messages = what.call->execution.needs_network;
    if (wait->is_for_messages && what.call->execution.lanes->open_batches >> GRANTED_BATCH)
        helper_note_network_use(what.call->team->transport.shim);
    return over;
}

static void wait_for(awaited what, unsigned spins)
{
    backoff wait = {0};
    coll_team *team = what.call ? what.call->team : what.request ? what.request->team : NULL;
    blocked_threads *waiters = what.message        ? NULL
                               : !team             ? &waiters_for_any_team
                               : team->timeout > 0 ? &team->waiters
                                                   : NULL;
    if (waiters)
        blocked_threads_add(waiters);
    helper_note_polling();
    atomic_store_explicit(&program_is_polling, true, memory_order_relaxed);
    unsigned moves = 0;
    for (bool moved; !look(what, spins, &wait, &moved); spins = 0) {
        if (moved)
            wait = (backoff){0};
        if (!moved || ++moves % MOVES_A_PAUSE == 0)
            backoff_pause(&wait);
    }
    atomic_store_explicit(&program_is_polling, false, memory_order_relaxed);
    if (waiters)
        waiters->now--;
}

void wait_for_call(active_call *call)
{
    wait_for((awaited){.call = call}, 0);
}

void wait_for_request(coll_request *request)
{
    if (!request_is_done(request) && request_suits_helper(request))
        for (double until = seconds_now() + HELPER_GRACE;
             !request_is_done(request) && seconds_now() < until;)
            sched_yield();
    if (!request_is_done(request))
        wait_for((awaited){.request = request}, backoff_spins());
}

void wait_for_message(message *one)
{
    if (message_is_done(one))
        return;
    one->is_awaited = true;
    wait_for((awaited){.message = one}, 0);
}

void wait_for_zero(const atomic_int *count)
{
    wait_for((awaited){.count = count}, 0);
}

void wait_for_team(coll_team *team)
{
    wait_for_zero(&team->queued);
}

void wait_for_all_requests(void)
{
    wait_for_zero(&unfinished_requests);
}
