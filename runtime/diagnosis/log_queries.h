/* Reads another rank's call log (runtime/state/call_log.h): straight from the pool on the same
 * node, and otherwise by a query over the job's shim. stall.c and mismatch.c read logs here, and
 * only after a long wait or a fault, so a job whose ranks keep pace sends no queries. A lock guards
 * the queries, and nothing here waits for an answer. */
#ifndef RUNTIME_DIAGNOSIS_LOG_QUERIES_H
#define RUNTIME_DIAGNOSIS_LOG_QUERIES_H

#include "runtime/state/call_log.h"

/* Open the queries once the world team exists, and close them before the shim closes. */
void log_queries_open(const coll_team *world);
void log_queries_close(void);
/* Whether any rank may need a message to read another's log. The answer is the same on all
 * ranks. */
bool log_queries_use_messages(void);

/* Gets a rank's latest calls on a team, up to `serial`, and returns true if they are available.
 * Otherwise it sends a query if `may_ask`, and a later call returns the answer. */
bool log_query(int job_rank, uint64_t identity, uint64_t serial, bool may_ask, log_excerpt *found);
/* Answers the other ranks' queries, unless it has just done so. The helper thread may call it only
 * if the shim allows that (see `bars_helper` in transport/network/shim.h). */
void log_queries_serve(void);
/* Answers the other ranks' queries at once. Returns whether all of this rank's own have been
 * answered. */
bool log_queries_settle(void);

#endif
