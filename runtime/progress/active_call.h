/* A call between its start and its end: an execution, and what its team must know of it. */
#ifndef RUNTIME_PROGRESS_ACTIVE_CALL_H
#define RUNTIME_PROGRESS_ACTIVE_CALL_H

#include "runtime/execution/executor.h"
#include "runtime/state/team_state.h"

/* How long a call has taken no step. */
typedef struct stall {
    unsigned looks; /* the rest is set when this first reaches LOOKS_BETWEEN_EXAMINATIONS */
    double since, next_examination, next_query;
    int finished_rank; /* one that it waits for, but that is through with the call */
    double finished_at;
} stall;

/* Most waits end sooner, and are spared reading the clock. */
enum { LOOKS_BETWEEN_EXAMINATIONS = 32 };

typedef struct active_call {
    coll_team *team;
    call_label label;
    coll_status status;
    stall stall;
    execution execution;
} active_call;

/* Before it is first resumed. */
static inline void active_call_prepare(active_call *call, coll_team *team, call_label label)
{
    call->team = team;
    call->label = label;
    call->status = COLL_OK;
    call->stall.looks = 0;
}

/* For a call that execution_advance has not finished. Returns whether it is over, with a status. It
 * fails if it has a fault, or if its team has broken. The team's oldest call is the one that the
 * watchdog sees, and that is examined if it stalls. */
bool active_call_resume(active_call *call, unsigned spins, bool is_oldest);
/* Set once libcoll's own shim has had a message to send or receive, and so may have something left
 * to do. */
extern atomic_bool network_is_in_use;
/* Polls the network for a call that needs it. Returns whether anything came of it. */
bool active_call_poll_network(active_call *call);

/* All of the team's calls up to this one are over. */
static inline void team_note_finished(coll_team *team, uint64_t serial)
{
    atomic_store_explicit(&team->history.last_finished, serial, memory_order_relaxed);
}

#endif
