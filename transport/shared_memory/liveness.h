/* Whether the other ranks of a node are alive. Each rank locks one byte of the pool's file. The
 * kernel drops that lock when the process dies or closes the file, and a forked child does not
 * inherit it. The watchdog thread is the caller. */
#ifndef TRANSPORT_SHARED_MEMORY_LIVENESS_H
#define TRANSPORT_SHARED_MEMORY_LIVENESS_H

#include "transport/shared_memory/pool.h"

/* Takes this rank's lock. Closing any descriptor of the pool's file would drop it again. */
void liveness_show(const pool *shared);
/* Costs a system call. A rank that could not take its lock counts as alive. */
bool liveness_has_ended(const pool *shared, int local_rank);

/* Tells the node of a death, so that its other ranks need not check everyone all the time. The dead
 * rank is one of the job, and may be on another node. */
void liveness_report(const pool *shared, int job_rank);
/* Returns how many reports there have been. If any, `first` gets the rank of the first. */
int liveness_reports(const pool *shared, int *first);

#endif
