#include "runtime/progress/active_call.h"

#include "runtime/state/team_failure.h"

atomic_bool network_is_in_use;

static void raise_pulse(coll_team *team)
{
    atomic_store_explicit(&team->pulse,
                          atomic_load_explicit(&team->pulse, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

static NEVER_INLINE bool give_up(active_call *call, coll_status status)
{
    call->status = team_break_from(call->team, status, call->execution.mark.serial);
    execution_abandon(&call->execution);
    return true;
}

static bool advance(active_call *call, unsigned spins, bool is_oldest)
{
    coll_team *team = call->team;
    execution *active = &call->execution;
    coll_status status = atomic_load_explicit(&team->failure, memory_order_relaxed);
    if (status != COLL_OK)
        return give_up(call, status);
    if (!active->fault.kind && execution_advance(active, spins))
        return true;
    if (active->fault.kind)
        return give_up(call, team->job->hooks->explain_fault(team, active));
    if (active->moved) {
        call->stall.looks = 0;
        raise_pulse(team);
    } else if (is_oldest && ++call->stall.looks % LOOKS_BETWEEN_EXAMINATIONS == 0) {
        status = team->job->hooks->examine_stall(call);
    }
    return status != COLL_OK && give_up(call, status);
}

bool active_call_resume(active_call *call, unsigned spins, bool is_oldest)
{
    coll_team *team = call->team;
    if (is_oldest) {
        atomic_store_explicit(&team->waiting_serial, call->execution.mark.serial,
                              memory_order_relaxed);
        atomic_store_explicit(&team->waiting_label, call->label, memory_order_relaxed);
    }
    bool over = advance(call, spins, is_oldest);
    if (over && is_oldest)
        atomic_store_explicit(&team->waiting_label, NO_CALL, memory_order_relaxed);
    return over;
}

bool active_call_poll_network(active_call *call)
{
    shim *network = call->team->transport.shim;
    if (!call->execution.needs_network)
        return false;
    /* Even a plan without messages sends some if a type's holes rule out a single copy. */
    if (!network->calls_host && !atomic_load_explicit(&network_is_in_use, memory_order_relaxed))
        network_is_in_use = true;
    bool moved = network->progress(network, NULL);
    /* A long message completes no step for a long time, but must not look like a stall. */
    if (moved)
        raise_pulse(call->team);
    return moved;
}
