/* What a thread of the program does between two polls of something that it waits for. It keeps the
 * host MPI and libcoll's requests and messages moving, and then spins, yields or sleeps, as
 * COLL_WAIT says. The waiting loops of the runtime and of the MPI layer call this. Each wait has
 * its own state, so threads may wait at once. */
#ifndef RUNTIME_WAITING_BACKOFF_H
#define RUNTIME_WAITING_BACKOFF_H

#include "runtime/execution/executor.h"
#include "runtime/waiting/host_polls.h"
#include "support/settings/settings.h"
#include "transport/network/shim.h"

#include <stdatomic.h>

/* One wait's state. Starts zeroed; zero it again whenever something has moved. */
typedef struct backoff {
    unsigned rounds;
    bool is_for_messages;    /* the waiting loop polls the network itself */
    size_t last_pause;       /* the number of this wait's last pause, among those of all threads */
    double quiet_since, now; /* 0 until the wait has lasted a few rounds */
    double next_yield, next_network_poll;
    atomic_int *futex; /* if set, a futex on which the awaited rank ends a sleep early */
} backoff;

void backoff_pause(backoff *wait);
/* Like backoff_pause, for a loop that polls the host MPI itself. */
void backoff_pause_between_polls(backoff *wait);
/* Call this after a test has found a request unfinished. The program may have work to do, so this
 * yields only if the host MPI's own test does, or COLL_WAIT says so. */
void backoff_once(void);

typedef struct backoff_options {
    wait_mode asked, hosts; /* COLL_WAIT, and how the MPI library was told to wait */
    bool crowded;
    host_poller *poll_host; /* NULL without an MPI library */
    shim *network;
} backoff_options;

/* Sets how the process waits. The job's start calls it, before any wait. */
void backoff_choose(backoff_options options);

/* How often to poll a signal before the first pause. */
extern patience backoff_patience;

static inline unsigned backoff_spins(void)
{
    return backoff_patience.yields ? 0 : backoff_patience.looks;
}

#endif
