/* Polls the host MPI from calls that do not have to wait. The slowest rank never waits, but its
 * peers' messages must still progress, as they would inside the host's own collectives.
 * runtime/calls/ and the MPI layer call this, only on the program's threads. backoff.h has the
 * polls of a call that waits. */
#ifndef RUNTIME_WAITING_HOST_POLLS_H
#define RUNTIME_WAITING_HOST_POLLS_H

#include "support/time/ticks.h"

/* Lets the host MPI progress its own messages. Returns true if this poll yields the core when it
 * finds nothing to do, so that the caller need not. */
typedef bool host_poller(bool may_yield);

/* `poll` is NULL without an MPI library. `besides` is other work that is done at the same pace. */
void host_polls_start(host_poller *poll, void (*besides)(void));
/* Polls until the MPI library seems to have nothing left to do. */
void host_catch_up(void);
/* Like host_catch_up, but does nothing if polls are slow and one has only just been made. */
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
