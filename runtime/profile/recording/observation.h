/* An observation times one of the program's collective calls from its entry to its return, whether
 * libcoll or the host serves it. The entry points of the C API and of the MPI layer keep one on
 * their stack, and begin and end it on the same thread. Observations do not nest. */
#ifndef RUNTIME_PROFILE_RECORDING_OBSERVATION_H
#define RUNTIME_PROFILE_RECORDING_OBSERVATION_H

#include "runtime/profile/recording/arrivals.h"

typedef struct observation {
    /* The caller sets this first group of fields, and zeroes the rest. */
    call_kind kind;
    block_sizes blocks;
    coll_team *team; /* NULL if libcoll has none for the call's ranks */
    bool leads;      /* this rank counts the call for the whole team */
    bool is_root;

    bool is_rivals_turn; /* COLL_COMPARE gives this call to the rival */
    bool is_with_host;
    const char *refusal; /* why the host gets the call, if no decision says so */
    receipt receipt;     /* names the call's row and note, once the observation has ended */
    receipt *copy;       /* where to store a copy of the receipt, or NULL */
    call_note *note;     /* NULL if arrivals are not compared */
    nanoseconds entered;
} observation;

/* The observation that this thread is in, or NULL. */
observation *observation_current(void);
/* Whether this thread is in an observation, or in an observed wait. */
bool observation_is_open(void);

/* Notes why the host gets the call that this thread is in, if it is observed. The text must last
 * until the job ends. */
void observation_refuse(const char *reason);

void observation_begin(observation *seen);
/* A call that libcoll has refused, or that has failed in it, is not counted. */
void observation_end(observation *seen, bool succeeded);

/* Begins the observation of a start of a persistent request. `kept` is the receipt from the
 * request's making, and is updated at the end. */
void observation_begin_start(observation *seen, receipt *kept);

/* The time of a wait or test goes to the requests that it lists, in equal parts. */
typedef struct observed_wait {
    receipt receipts[32];
    int count;
    nanoseconds entered;
} observed_wait;

void observed_wait_add(observed_wait *wait, const receipt *listed);
/* Returns false if the wait lists no observed request, or if this thread is in an observation
 * already. The wait must then not be ended. */
bool observed_wait_begin(observed_wait *wait);
void observed_wait_end(const observed_wait *wait);

#endif
