/* The first exchange of a job's start. Each rank finds the other ranks of its node, and gets the
 * files of the pool and the directory from the node's first rank. Only job_start.c calls it, and it
 * is collective. */
#ifndef RUNTIME_JOB_MEETING_H
#define RUNTIME_JOB_MEETING_H

#include "runtime/job/state.h"

typedef struct meeting {
    uint64_t node;        /* identifies the node, as in a locality */
    int pool_file;        /* for the caller to close; or -1 */
    bool knows_processes; /* the node's ranks share their namespaces, and so their pids */
} meeting;

/* Also opens the job's directory. Ranks in containers that cannot reach the first rank's files form
 * a node of their own. `met` is set even after a failure. */
coll_status meet_node(job *self, bool may_share, meeting *met);

#endif
