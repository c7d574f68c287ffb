/* Reads the PMI-1 requests on a rank's socket, has pmi_server.h answer them, and updates the rank's
 * state. ranks.c registers the handlers with the proxy's event loop. They never block. */
#ifndef TOOLS_COLLRUN_RANKS_RANK_REQUESTS_H
#define TOOLS_COLLRUN_RANKS_RANK_REQUESTS_H

#include "tools/collrun/ranks/rank.h"

void rank_report_abort(rank *asker, int code);

/* Handlers for events_watch, whose context is a `rank`. */
void rank_read_requests(void *context);
void rank_write_replies(void *context);

#endif
