/* The PMI-1 server for one host's ranks. Each proxy has one, to which rank_requests.c passes
 * requests line by line; it does no I/O itself. Every get is answered from the host's own cache,
 * which the barrier fills with what all ranks have put. */
#ifndef TOOLS_COLLRUN_RANKS_PMI_SERVER_H
#define TOOLS_COLLRUN_RANKS_PMI_SERVER_H

#include "tools/collrun/planning/launch.h"

/* Starts zeroed but for the job. */
typedef struct pmi_server {
    const launch *job;
    void *cache;
    buffer fresh; /* "key\0value\0" for each put in this subtree since the last barrier */
} pmi_server;

/* What a request means for the rank that made it. */
typedef enum pmi_event {
    PMI_NOTHING,
    PMI_JOINED,
    PMI_WAITS, /* in the barrier; the reply is PMI_BARRIER_OUT, once all are there */
    PMI_LEFT,
    PMI_ABORTED,
    PMI_UNKNOWN
} pmi_event;

#define PMI_BARRIER_OUT "cmd=barrier_out\n"

pmi_event pmi_serve(pmi_server *server, int rank, const char *request, buffer *reply);
/* Adds pairs to the cache. They have the format of `fresh`. */
void pmi_learn(pmi_server *server, const char *pairs, size_t bytes);

#endif
