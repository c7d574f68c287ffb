/* The ranks that measure together, and the small collectives by which the tools keep them in step.
 * The functions from communicator_barrier to communicator_clock are collective, and end the job if
 * they fail. Their calls are internal: they stay out of the report, and no setting or table steers
 * them. */
#ifndef TOOLS_MEASURE_COMMUNICATOR_H
#define TOOLS_MEASURE_COMMUNICATOR_H

#include "runtime/teams/team.h"
#include "tools/measure/must.h"

typedef struct communicator {
    coll_team *team;
    void *host_side; /* private to the backend */
    int rank, size;
} communicator;

enum { EXIT_USAGE = 2 };

communicator communicator_of_team(coll_team *team, void *host_side);
void communicator_barrier(const communicator *members);
void communicator_combine(const communicator *members, double *values, size_t count, coll_op op);
double communicator_most(const communicator *members, double mine);
/* Broadcasts from rank 0. */
void communicator_share(const communicator *members, void *data, size_t bytes);
/* Returns on all ranks whether rank 0's status is COLL_OK. If not, rank 0 prints the error. */
bool communicator_succeeded(const communicator *members, coll_status status);
/* Seconds since the first call, the same on all ranks. */
double communicator_clock(const communicator *members);
/* Describes the ranks, as in "4 ranks on 2 nodes, crowded". */
phrase communicator_text(const communicator *members);

#endif
