/* How to wait: spin on a free core, yield on a crowded one, and sleep when it takes long. */
#ifndef RUNTIME_PATIENCE_H
#define RUNTIME_PATIENCE_H

#include "support/basics.h"

/* One wait's state. Starts zeroed; zero it again whenever something has moved. */
typedef struct patience {
    unsigned rounds;
    double since, next_chores, quiet_since;
} patience;

/* Call between two looks at what is awaited. Now and then it lets the host and other teams'
 * requests make progress. Returns the seconds waited so far, roughly. */
double patience_pause(patience *wait);

#endif
