/* The requests that are under way. Those of a team run at once, within its window, and any thread
 * may move them on. Nothing here waits. */
#ifndef RUNTIME_PROGRESS_ENGINE_H
#define RUNTIME_PROGRESS_ENGINE_H

#include "runtime/progress/active_call.h"
#include "runtime/progress/requests.h"
#include "support/system/float_mode.h"

/* Called when a detached request is over, failed or not, by whichever thread finishes it. */
typedef void epilogue(coll_team *team, void *context);

struct coll_request {
    coll_request *next;
    atomic_bool done;
    bool active; /* started, and not yet waited for */
    bool persistent;
    bool rounds;           /* its result may depend on the floating-point mode */
    float_mode float_mode; /* its caller's, at the start */
    coll_team *team;       /* held; a persistent request has a team of its own */
    cached_plan *entry;    /* held */
    operation operation;   /* with its arrays only if the plan needs them */
    reduction reduction;
    epilogue *epilogue; /* if set, nobody waits for the request, and it frees itself */
    void *context;
    receipt receipt;
    /* These belong to the C API. A request with a point-to-point transfer uses only `team` besides.
     */
    struct transfer *transfer;
    average average;
    active_call call;
};

/* Takes the request as far as it goes at once, unless `leaves_it`. Returns whether it is done;
 * otherwise it is queued for whoever makes progress. */
bool engine_start(coll_request *request, call_label label, call_mark mark, bool leaves_it);
/* Moves requests on, but only now and then those that have long waited for other ranks, unless one
 * is `awaited`. It looks at that one's signal up to `spins` more times. Returns whether anything
 * moved. */
bool engine_progress(const coll_request *awaited, unsigned spins);
/* Fails the requests that a failed job has left, which would wait for ever. */
void engine_abandon_all(void);

void request_destroy(coll_request *request);

#endif
