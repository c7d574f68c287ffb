/* What a thread of the program does between two looks at something that it waits for: it keeps the
 * MPI library and libcoll's other requests moving, and spins, yields or sleeps. */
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
    bool is_for_messages;    /* each look polls the network */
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

typedef struct backoff_options {
    wait_mode asked, hosts; /* COLL_WAIT, and how the MPI library was told to wait */
    bool crowded;
    host_poller *poll_host; /* NULL without an MPI library */
    shim *network;
} backoff_options;

void backoff_choose(backoff_options options);

/* How often to look at a signal before the first pause. */
extern patience backoff_patience;

static inline unsigned backoff_spins(void)
{
    return backoff_patience.yields ? 0 : backoff_patience.looks;
}

#endif
