/* A "batch" is a series of timed calls of one exercise with one algorithm. collbench, colltune and
 * the doctor build all their measurements from batches. All ranks of the exercise's communicator
 * call these functions together, and get the same results, except for `mine` and `times`. */
#ifndef TOOLS_MEASURE_BATCH_H
#define TOOLS_MEASURE_BATCH_H

#include "tools/measure/backend.h"

typedef struct batch {
    choice choice; /* if not made, the settings and tables decide */
    form form;
    int calls, warm_ups;
    bool as_osu;               /* root 0, buffers left alone, and a barrier before each call */
    bool check;                /* check the result of every call */
    double compute;            /* seconds to stay busy between a start and its wait */
    double *times;             /* gets this rank's time for each call; or NULL */
    void (*mark)(bool inside); /* called around each timed call; or NULL */
} batch;

typedef struct timing {
    double slowest; /* the batch's result: the mean time of a call on the slowest rank */
    double mine;    /* the mean time of a call on this rank */
    double lap;     /* the time of a call with its filling, barrier and checking */
    bool wrong;
} timing;

/* Why the exercise would not run on this choice, or NULL. */
const char *batch_refusal(const exercise *task, const choice *wanted);
timing batch_run(const exercise *task, const batch *wanted);
/* Runs a few calls that make the connections, check a result, and tell how long a call takes. */
timing batch_probe(const exercise *task, batch wanted);
/* The number of calls that fill so many seconds, rounded up so that each root gets as many. */
int batch_calls_within(const exercise *task, double lap, double seconds);

#endif
