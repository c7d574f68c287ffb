/* Times calls of one algorithm in a row. All ranks call these together, and get the same results.
 */
#ifndef TOOLS_MEASURE_BATCH_H
#define TOOLS_MEASURE_BATCH_H

#include "tools/measure/backend.h"

typedef struct batch {
    choice choice; /* none: what the settings and tables say */
    form form;
    int calls, warm_ups;
    bool as_osu;               /* root 0, buffers left alone, and a barrier before each call */
    bool check;                /* the result of every call */
    double compute;            /* seconds to stay busy between a start and its wait */
    double *times;             /* gets this rank's time for each call; or NULL */
    void (*mark)(bool inside); /* called around each timed call; or NULL */
} batch;

typedef struct timing {
    double slowest; /* the batch's figure: the mean of the slowest rank */
    double mine;    /* this rank's mean, and so its own */
    double lap;     /* a call with all that goes around it */
    bool wrong;
} timing;

/* Why the exercise would not run on this choice, or NULL. */
const char *batch_refusal(const exercise *task, const choice *wanted);
timing batch_run(const exercise *task, const batch *wanted);
/* A few calls that make the connections, check a result, and tell how long a call takes. */
timing batch_probe(const exercise *task, batch wanted);
/* The calls that fill so many seconds, with each root having as many. */
int batch_calls_within(const exercise *task, double lap, double seconds);

#endif
