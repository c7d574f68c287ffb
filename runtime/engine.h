/* The requests that are under way. Each team runs its own one after the other, in the order of
 * their starts, which MPI allows since any collective may synchronise. */
#ifndef RUNTIME_ENGINE_H
#define RUNTIME_ENGINE_H

#include "runtime/executor.h"
#include "support/float_mode.h"

/* Called when a detached request is over, failed or not, by whichever thread finishes it. */
typedef void epilogue(coll_team *team, void *context);

struct coll_request {
    coll_team *team; /* held; a persistent request has a team of its own */
    cached_plan *entry;
    const void *input;
    void *output;
    reduction reduction;
    bool rounds;           /* its result may depend on the floating-point mode */
    float_mode float_mode; /* its caller's, at the start */
    call_label label;
    call_mark mark;
    signature signature; /* of a persistent request, for the log of each start */
    epilogue *epilogue;  /* if set, nobody waits for the request, and it frees itself */
    void *context;
    bool persistent;
    bool active; /* started, and not yet waited for */
    bool begun;
    atomic_bool done;
    double started_at; /* for the report */
    coll_request *next;
    run run;
};

/* Takes the request as far as it goes at once, and leaves the rest to whoever makes progress. */
void engine_start(coll_request *request, call_mark mark);
/* These wait, and keep all requests moving meanwhile. */
void engine_finish(coll_request *request);
void engine_drain(coll_team *team);
void engine_drain_all(void);
/* Fails the requests that a failed job has left, which would wait for ever. */
void engine_abandon_all(void);

void request_destroy(coll_request *request);
/* Queues a call of libcoll's own, for which nobody waits. If that fails, the epilogue is not
 * called. */
coll_status operation_detach(coll_team *team, const operation *wanted, call_label label,
                             epilogue *then, void *context);

#endif
