/* The helper thread advances requests, side sums, point-to-point messages and UCX's unfinished work
 * while the program computes or blocks elsewhere. Each process has at most one. It starts at the
 * first helper_rouse, which any thread may call, and runtime/job/ stops it.
 *
 * It polls on a timer, so that starting a request costs no wake-up, and "parks" in a long sleep
 * after a spell without work. It calls the host MPI only if that is the transport, under
 * MPI_THREAD_MULTIPLE. */
#ifndef RUNTIME_WAITING_HELPER_H
#define RUNTIME_WAITING_HELPER_H

#include "runtime/progress/active_call.h"
#include "runtime/state/team_state.h"

/* Sets the helper up for a job, without starting it. `core` is a core that it may have to itself,
 * or -1. */
void helper_prepare(const job_services *job, int core, bool is_crowded);
/* Tells the helper that there may be work soon. This costs a system call only if the thread is
 * parked or has not started. */
void helper_rouse(void);
/* Whether the helper has a core of its own, so that it pays to leave long requests to it. */
bool helper_has_core(void);
void helper_stop(void);
/* Stops the helper for the rest of the job. Requests then progress only inside libcoll's calls. */
void helper_retire(void);

/* Set while a thread of the program polls, so that the helper need not. */
extern atomic_bool program_is_polling;
extern atomic_bool program_has_polled;

static inline void helper_note_network_use(const shim *network)
{
    if (network->calls_host)
        return;
    if (!atomic_load_explicit(&network_is_in_use, memory_order_relaxed))
        network_is_in_use = true;
    helper_rouse();
}

/* Starts a thread of libcoll's, on which none of the program's signals can land. */
bool thread_start(pthread_t *thread, void *(*body)(void *), const char *name);

/* Tells the helper that another thread is making progress itself. */
static inline void helper_note_polling(void)
{
    atomic_store_explicit(&program_has_polled, true, memory_order_relaxed);
}

#endif
