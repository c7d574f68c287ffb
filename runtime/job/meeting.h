/* The first trade: finds the node's other ranks, and gets its first rank's files. */
#ifndef RUNTIME_JOB_MEETING_H
#define RUNTIME_JOB_MEETING_H

#include "runtime/job/state.h"

typedef struct meeting {
    uint64_t node;        /* as in a locality */
    int pool_file;        /* for the caller to close; or -1 */
    bool knows_processes; /* the ids of the node's processes mean the same to all of them */
} meeting;

/* Also opens the job's directory. Ranks whose containers can reach the first rank's in no way form
 * a node of their own. `met` is set after a failure too. */
coll_status meet_node(job *self, bool may_share, meeting *met);

#endif
