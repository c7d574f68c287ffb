/* The interface to the process manager's key-value store (PMI-1 or PMIx), in which a rank announces
 * that it has libcoll. roll_call.c uses it, under its lock. The announcement travels with the
 * barrier that the host's init makes anyway, since a rank without libcoll would join no other.
 * After that barrier all ranks see the same entries. */
#ifndef MPI_PRELOAD_JOB_STORE_H
#define MPI_PRELOAD_JOB_STORE_H

#include <stdbool.h>

typedef enum announcement {
    /* The launcher has no store that libcoll can use, or nothing says when to look into it. This is
     * the same on all ranks. */
    NO_STORE,
    /* Something failed on this rank, so the others take it for a rank without libcoll. */
    NOT_ANNOUNCED,
    /* The host's init made no barrier, but the store shows each entry at once. A rank that seems to
     * be absent may only be late, so neighbours must compare what they saw. */
    ANNOUNCED_WITHOUT_BARRIER,
    ANNOUNCED
} announcement;

typedef struct job_store {
    /* Call before the host's init. Returns false if launcher and host do not speak this
     * protocol. */
    bool (*open)(void);
    /* Call after the host's init. If the rank is announced, this also gives its rank and the job's
     * size. */
    announcement (*conclude)(bool is_for_session, int *rank, int *size);
    bool (*is_announced)(int rank);
    /* Used only after ANNOUNCED_WITHOUT_BARRIER. Two neighbours each say whether they saw the
     * other, and both learn whether both did. A rank waits only for a neighbour that it saw. */
    bool (*see_each_other)(int rank, int neighbour, bool saw_neighbour);
    /* A barrier of the whole job, as in roll_call_barrier. NULL if the store has none. */
    bool (*barrier)(void (*each_second)(void));
} job_store;

extern const job_store pmi_store, pmix_store;

#endif
