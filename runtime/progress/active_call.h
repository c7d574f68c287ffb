/* An active call is a collective between its start and its end: an execution, with the state that
 * timeouts and diagnosis need. A request contains one, and a blocking call has one on its stack.
 * engine.c and runtime/waiting/ resume it, from one thread at a time. */
#ifndef RUNTIME_PROGRESS_ACTIVE_CALL_H
#define RUNTIME_PROGRESS_ACTIVE_CALL_H

#include "runtime/execution/executor.h"
#include "runtime/state/team_state.h"

/* Tracks a call that takes no step, for runtime/diagnosis/stall.h. */
typedef struct stall {
    unsigned looks; /* the other fields are set when this reaches LOOKS_BETWEEN_EXAMINATIONS */
    double since, next_examination, next_query;
    int finished_rank; /* an awaited rank that has already finished the call */
    double finished_at;
} stall;

/* Most waits end in fewer polls than this, and so never read the clock. */
enum { LOOKS_BETWEEN_EXAMINATIONS = 32 };

typedef struct active_call {
    coll_team *team;
    call_label label;
    coll_status status;
    stall stall;
    execution execution;
} active_call;

/* Call this before the first active_call_resume. */
static inline void active_call_prepare(active_call *call, coll_team *team, call_label label)
{
    call->team = team;
    call->label = label;
    call->status = COLL_OK;
    call->stall.looks = 0;
}

/* Continues a call that the executor has not finished. Returns whether the call is over; its
 * `status` is then set. A call fails if it has a fault, or if its team has broken. Only the team's
 * oldest call is shown to the watchdog, and examined if it stalls. */
bool active_call_resume(active_call *call, unsigned spins, bool is_oldest);
/* Set once a shim other than the host MPI's has had a message to send or receive. From then on it
 * must be polled, since it may have work left. */
extern atomic_bool network_is_in_use;
/* Polls the network if the call needs it. Returns whether anything moved. */
bool active_call_poll_network(active_call *call);

/* Records that all of the team's calls up to `serial` are over. */
static inline void team_note_finished(coll_team *team, uint64_t serial)
{
    atomic_store_explicit(&team->history.last_finished, serial, memory_order_relaxed);
}

#endif
