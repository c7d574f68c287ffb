/* How to wait: spin on a free core, yield on a crowded one, and sleep when it takes long. */
#ifndef RUNTIME_PATIENCE_H
#define RUNTIME_PATIENCE_H

#include "runtime/state.h"

#include <stdatomic.h>

/* One wait's state. Starts zeroed; zero it again whenever something has moved. */
typedef struct patience {
    unsigned rounds;
    double since, next_chores, quiet_since;
    atomic_int *bell; /* if set, somebody rings it to end a sleep early */
} patience;

/* Call between two looks at what is awaited. Now and then it lets the host and other teams'
 * requests make progress. Returns the seconds waited so far, roughly. */
double patience_pause(patience *wait);

/* How often to look at a signal before the first pause. */
static inline unsigned patience_spins(void)
{
    return the_job.crowded ? 0 : 64;
}

static inline void spin_once(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

#endif
