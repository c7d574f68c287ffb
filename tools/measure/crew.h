/* The ranks that measure together, and how they agree. Their own calls stay out of the report, and
 * no setting or table steers them. */
#ifndef TOOLS_MEASURE_CREW_H
#define TOOLS_MEASURE_CREW_H

#include "runtime/teams/team.h"
#include "tools/measure/must.h"

typedef struct crew {
    coll_team *team;
    void *host_side; /* the backend's */
    int rank, size;
} crew;

enum { EXIT_USAGE = 2 };

crew crew_of(coll_team *team, void *host_side);
void crew_barrier(const crew *members);
void crew_combine(const crew *members, double *values, size_t count, coll_op op);
double crew_most(const crew *members, double mine);
/* From rank 0 to all. */
void crew_share(const crew *members, void *data, size_t bytes);
/* Rank 0's status, on all ranks. Rank 0 says what went wrong. */
bool crew_succeeded(const crew *members, coll_status status);
/* Seconds since the first call, the same on all ranks. */
double crew_clock(const crew *members);
/* "4 ranks on 2 nodes, crowded" */
phrase crew_text(const crew *members);

#endif
