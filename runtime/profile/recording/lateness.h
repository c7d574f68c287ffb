/* Works out how much of a call went into waiting for a late rank, and which rank is to blame.
 * arrivals.c passes each call in once the team has exchanged its arrivals, and summary.c reads the
 * totals. Waiting never exceeds the time for which the rank was blocked. */
#ifndef RUNTIME_PROFILE_RECORDING_LATENESS_H
#define RUNTIME_PROFILE_RECORDING_LATENESS_H

#include "runtime/profile/recording/ledger.h"

/* A rank's arrival at a call. */
typedef struct arrival {
    nanoseconds time;
    /* The time that the rank has lately spent outside collectives and collective MPI-IO. A rank
     * that is late only because such a call has held it up has spent no more than the others, and
     * is not blamed. */
    nanoseconds outside;
    int64_t job_rank;
} arrival;

/* What a team's ranks learn of one call. */
typedef struct call_arrivals {
    arrival last, root; /* the time of `root` is INT64_MIN if the call has none */
} call_arrivals;

/* The time for which a rank was blocked in a call or, for a request, in the waits for it. */
typedef struct blocked_time {
    nanoseconds from, until, total;
    nanoseconds own_part; /* this call's share of `total`, if its waits listed other requests too */
} blocked_time;

/* Whether no rank can finish the collective before all have arrived. */
bool call_waits_for_all(collective kind);

/* The caller of the functions below holds the ledger's lock, except to open and close. */

/* The value of arrival.outside for this rank, as it arrives at a call of the team. */
nanoseconds lateness_outside(coll_team *team, call_kind kind, nanoseconds now);
void lateness_account(ledger_row *row, const arrival *own, const blocked_time *blocked,
                      const call_arrivals *all);

typedef struct late_tally {
    uint64_t compared; /* the blocking calls that wait for all ranks */
    uint64_t last;     /* those of them at which this rank arrived last */
} late_tally;

late_tally lateness_tally(void);
/* For each rank of the job, how long this rank has waited by that rank's fault. */
const nanoseconds *lateness_blame(void);

/* Returns false without memory. */
bool lateness_open(int job_size);
void lateness_close(void);

#endif
