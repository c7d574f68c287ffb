/* The ranks that measure together, and how they agree. Their own calls stay out of the report, and
 * no setting or table steers them. */
#ifndef BENCH_MEASURE_CREW_H
#define BENCH_MEASURE_CREW_H

#include "runtime/teams/team.h"

typedef struct crew {
    coll_team *team;
    void *host_side; /* the backend's */
    int rank, size;
} crew;

enum { EXIT_USAGE = 2 };

crew crew_of(coll_team *team, void *host_side);
/* Joins the job, even after a failure, so that one rank alone reports it. */
bool crew_open(crew *world, coll_status so_far);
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

/* These end the job on a failure, which the other ranks cannot know of. */
void must(coll_status status);
void *needed(void *memory) __attribute__((returns_nonnull));

#endif
