/* The progress engine queues the unfinished requests of all teams, and advances them.
 * runtime/calls/ starts requests, and any thread may advance them: one that waits or tests, the
 * helper, or the thread for callbacks. One lock guards all queues. Nothing here waits for another
 * rank.
 *
 * A team's requests run concurrently, within a "window" of calls that is counted from its oldest
 * unfinished one. */
#ifndef RUNTIME_PROGRESS_ENGINE_H
#define RUNTIME_PROGRESS_ENGINE_H

#include "runtime/progress/active_call.h"
#include "runtime/progress/requests.h"
#include "support/system/float_mode.h"

/* Called when a detached request is over, failed or not. It runs on whichever thread finishes the
 * request, with the engine's lock held. */
typedef void epilogue(coll_team *team, void *context);

struct coll_request {
    coll_request *next;
    atomic_bool done;
    bool active; /* started, and not yet waited for */
    bool persistent;
    bool is_short; /* a request of the program's whose data an MPI library might send at once */
    bool rounds;   /* the result may depend on the floating-point mode */
    float_mode float_mode; /* the calling thread's mode at the start */
    coll_team *team;       /* held; a persistent request has a team of its own */
    cached_plan *entry;    /* held */
    operation operation;   /* its arrays are valid only if the request has copied them */
    reduction reduction;
    epilogue *epilogue; /* if set, the request is "detached": nobody waits, and it frees itself */
    void *context;
    receipt receipt;
    /* `transfer` and `average` belong to the C API. A point-to-point request has a transfer, and
     * otherwise uses only `team`, `active` and `persistent`. */
    struct transfer *transfer;
    average average;
    active_call call;
};

/* Starts a request and runs it as far as it can go without waiting. With `leaves_it`, it takes no
 * step yet. Returns whether the request is done; otherwise it has been queued. */
bool engine_start(coll_request *request, call_label label, call_mark mark, bool leaves_it);
/* Advances the queued requests. Teams that have long waited for other ranks are polled only now and
 * then, except for the team of `awaited`, which may be NULL. That request's signal is polled up to
 * `spins` more times. Returns whether anything moved. */
bool engine_progress(const coll_request *awaited, unsigned spins);
/* Fails the requests that are left when the job ends, which would otherwise wait for ever. */
void engine_abandon_all(void);

void request_destroy(coll_request *request);

#endif
