/* Reading another rank's call log: straight from the pool, or by a question over the job's shim.
 * Only a wait that has lasted asks, so a job whose ranks keep pace sends none. */
#ifndef RUNTIME_DIAGNOSIS_LOG_QUERIES_H
#define RUNTIME_DIAGNOSIS_LOG_QUERIES_H

#include "runtime/state/call_log.h"

/* Once the world is made, and before the shim closes. */
void log_queries_open(const coll_team *world);
void log_queries_close(void);
/* Whether any rank may have to ask another. The same on all ranks. */
bool log_queries_use_messages(void);

/* Gives a rank's calls on a team up to a serial, if they are at hand. Otherwise it may ask for
 * them, and a later call brings the answer. */
bool log_query(int job_rank, uint64_t identity, uint64_t serial, bool may_ask, log_excerpt *found);
/* Answers the others' questions, unless it has just done so. The helper thread may call it only
 * where the shim is not the MPI library's. */
void log_queries_serve(void);
/* Answers at once. Returns whether all of this rank's own questions have been answered. */
bool log_queries_settle(void);

#endif
