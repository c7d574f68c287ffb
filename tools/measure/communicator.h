/* The ranks that measure together, and how they agree. Their own calls stay out of the report, and
 * no setting or table steers them. */
#ifndef TOOLS_MEASURE_COMMUNICATOR_H
#define TOOLS_MEASURE_COMMUNICATOR_H

#include "runtime/teams/team.h"
#include "tools/measure/must.h"

typedef struct communicator {
    coll_team *team;
    void *host_side; /* the backend's */
    int rank, size;
} communicator;

enum { EXIT_USAGE = 2 };

communicator communicator_of_team(coll_team *team, void *host_side);
void communicator_barrier(const communicator *members);
void communicator_combine(const communicator *members, double *values, size_t count, coll_op op);
double communicator_most(const communicator *members, double mine);
/* From rank 0 to all. */
void communicator_share(const communicator *members, void *data, size_t bytes);
/* Rank 0's status, on all ranks. Rank 0 says what went wrong. */
bool communicator_succeeded(const communicator *members, coll_status status);
/* Seconds since the first call, the same on all ranks. */
double communicator_clock(const communicator *members);
/* "4 ranks on 2 nodes, crowded" */
phrase communicator_text(const communicator *members);

#endif
