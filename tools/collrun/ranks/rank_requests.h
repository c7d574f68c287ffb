/* Answers what a rank asks over its PMI link. */
#ifndef TOOLS_COLLRUN_RANKS_RANK_REQUESTS_H
#define TOOLS_COLLRUN_RANKS_RANK_REQUESTS_H

#include "tools/collrun/ranks/rank.h"

void rank_report_abort(rank *asker, int code);

/* Handlers for events_watch. */
void rank_read_requests(void *context);
void rank_write_replies(void *context);

#endif
