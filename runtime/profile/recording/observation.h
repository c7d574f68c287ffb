/* One call of the program's, from its entry to its return, whoever serves it. */
#ifndef RUNTIME_PROFILE_RECORDING_OBSERVATION_H
#define RUNTIME_PROFILE_RECORDING_OBSERVATION_H

#include "runtime/profile/recording/arrivals.h"

typedef struct observation {
    /* The caller sets these, and zeroes the rest. */
    call_kind kind;
    block_sizes blocks;
    coll_team *team; /* NULL if libcoll has none for the call's ranks */
    bool leads;      /* this rank counts the call for all */
    bool is_root;

    bool is_rivals_turn; /* of COLL_COMPARE */
    bool is_with_host;
    const char *refusal; /* why the host gets it, if no decision says so */
    receipt receipt;     /* complete at the end */
    receipt *copy;       /* where to leave that too, or NULL */
    call_note *note;     /* NULL if arrivals are not compared */
    nanoseconds entered;
} observation;

/* The one that this thread is in, or NULL. They do not nest. */
observation *observation_current(void);
/* Whether this thread is in one, or in an observed wait. */
bool observation_is_open(void);

/* Notes why the host gets the call that this thread is in, if it is observed. The text must last.
 */
void observation_refuse(const char *reason);

void observation_begin(observation *seen);
/* A call that libcoll has refused, or that has failed in it, is not counted. */
void observation_end(observation *seen, bool succeeded);

/* The same around a start of a persistent request, which keeps the receipt of its making. */
void observation_begin_start(observation *seen, receipt *kept);

/* The time of a wait or test goes to the requests that it lists, in equal parts. */
typedef struct observed_wait {
    receipt receipts[32];
    int count;
    nanoseconds entered;
} observed_wait;

void observed_wait_add(observed_wait *wait, const receipt *listed);
/* False if there is nothing to observe, or if this thread is inside an observation already. */
bool observed_wait_begin(observed_wait *wait);
void observed_wait_end(const observed_wait *wait);

#endif
