/* What a thread of the program does between two looks at something that it waits for: it keeps the
 * MPI library and libcoll's other requests moving, and spins, yields or sleeps. */
#ifndef RUNTIME_BACKOFF_H
#define RUNTIME_BACKOFF_H

#include "runtime/state.h"

#include <stdatomic.h>

/* One wait's state. Starts zeroed; zero it again whenever something has moved. */
typedef struct backoff {
    unsigned rounds;
    size_t last_pause;       /* its number among the pauses of all threads */
    double quiet_since, now; /* 0 until the wait has lasted a few rounds */
    double next_yield, next_network_poll;
    atomic_int *futex; /* if set, a futex on which the awaited rank ends a sleep early */
} backoff;

void backoff_pause(backoff *wait);
/* The same, in a loop whose every look polls the MPI library. */
void backoff_pause_between_polls(backoff *wait);
/* For a test that has failed, where the program loops and may have work to do. It yields only if
 * the MPI library's own test does, or COLL_WAIT says so. */
void backoff_once(void);

/* How often to look at a signal before the first pause. */
static inline unsigned backoff_spins(void)
{
    return the_job.shares_core ? 0 : 64;
}

/* Sets how the job waits, from COLL_WAIT, the MPI library's own setting and the crowding. */
void backoff_choose(bool crowded);

static inline void spin_once(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

#endif
