/* The requests that are under way. Each team runs its own one after the other, in the order of
 * their starts, which MPI allows since any collective may synchronise. */
#ifndef RUNTIME_ENGINE_H
#define RUNTIME_ENGINE_H

#include "runtime/executor.h"

struct coll_request {
    coll_team *team; /* held; a persistent request has a team of its own */
    cached_plan *entry;
    const void *input;
    void *output;
    reduction reduction;
    bool persistent;
    bool active; /* started, and not yet waited for */
    bool begun;
    atomic_bool done;
    double started_at; /* for the report */
    coll_request *next;
    run run;
};

/* Takes the request as far as it goes at once, and leaves the rest to whoever makes progress. */
void engine_start(coll_request *request);
/* These wait, and keep all requests moving meanwhile. */
void engine_finish(coll_request *request);
void engine_drain(coll_team *team);
void engine_drain_all(void);

#endif
