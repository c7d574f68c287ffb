/* How much of a call went into waiting for a late rank, and whose fault that was. */
#ifndef RUNTIME_PROFILE_RECORDING_LATENESS_H
#define RUNTIME_PROFILE_RECORDING_LATENESS_H

#include "runtime/profile/recording/ledger.h"

/* A rank's coming to a call. */
typedef struct arrival {
    nanoseconds time;
    /* What it has lately spent outside collectives. A rank that is late only because another call
     * has held it up has spent no more than the others, and is not blamed. */
    nanoseconds outside;
    int64_t job_rank;
} arrival;

/* What a team's ranks learn of one call. */
typedef struct call_arrivals {
    arrival last, root; /* the second's time is INT64_MIN without a root */
} call_arrivals;

/* When a rank was held in a call or, for a request, in the waits for it. */
typedef struct blocked_time {
    nanoseconds from, until, total;
    nanoseconds own_part; /* of the total, which requests share if one wait lists them all */
} blocked_time;

/* No rank can finish it before all have come. */
bool call_waits_for_all(collective kind);

/* The rest is under the ledger's lock. */

/* The `outside` of a rank that comes to a call of the team's now. */
nanoseconds lateness_outside(coll_team *team, call_kind kind, nanoseconds now);
void lateness_account(ledger_row *row, const arrival *own, const blocked_time *blocked,
                      const call_arrivals *all);

typedef struct late_tally {
    uint64_t compared, last; /* blocking calls that wait for all, and those that this rank ended */
} late_tally;

late_tally lateness_tally(void);
/* By rank of the job: how long this rank has waited by its fault. */
const nanoseconds *lateness_blame(void);

/* Returns false without memory. */
bool lateness_open(int job_size);
void lateness_close(void);

#endif
