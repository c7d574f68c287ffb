/* Decides whether a rank has failed, and whether another rank may be the cause, and reports that to
 * the proxy's uplink. ranks.c calls it when a rank exits; failures to start and aborts use
 * rank_report. */
#ifndef TOOLS_COLLRUN_RANKS_RANK_FAILURE_H
#define TOOLS_COLLRUN_RANKS_RANK_FAILURE_H

#include "tools/collrun/ranks/rank.h"

void rank_report(const rank *culprit, failure_kind kind, int status, const char *what);
/* Reports the exit if it is a failure. */
void rank_judge_exit(const rank *ended, int status);

#endif
