/* Polling the MPI library from calls that do not have to wait. The slowest rank never waits, and
 * the messages of its peers must still move as they would inside the library's own collectives.
 * Only the program's threads may call. backoff.h has the polls of a call that waits. */
#ifndef RUNTIME_WAITING_HOST_POLLS_H
#define RUNTIME_WAITING_HOST_POLLS_H

#include "support/time/ticks.h"

/* Lets the MPI library's own messages move. Returns whether that has yielded the core if it found
 * nothing to do. */
typedef bool host_poller(bool may_yield);

/* `poll` is NULL without an MPI library. `besides` is other work that is done at the same pace. */
void host_polls_start(host_poller *poll, void (*besides)(void));
/* Polls until the MPI library seems to have nothing left to do. */
void host_catch_up(void);
/* The same, unless polls are slow and one has only just been made. */
void host_catch_up_after_barrier(void);
/* Leaves the MPI library alone for some milliseconds, except in waits and barriers. */
void host_polls_defer(void);

extern deadline next_host_poll __attribute__((visibility("hidden")));

static ALWAYS_INLINE void host_catch_up_if_due(void)
{
    if (deadline_is_due(&next_host_poll, ticks_now()))
        host_catch_up();
}

#endif
