/* The helper thread. It finishes requests, and UCX's own leftovers, while the program computes or
 * blocks elsewhere. It calls the MPI library only as the transport, under MPI_THREAD_MULTIPLE. */
#ifndef RUNTIME_WAITING_HELPER_H
#define RUNTIME_WAITING_HELPER_H

#include "runtime/progress/active_call.h"
#include "runtime/state/team_state.h"

/* `core` is one that it may have to itself, or -1. The thread starts when it is first needed. */
void helper_prepare(const job_services *job, int core, bool is_crowded);
/* There may be work for it soon. This costs a system call only after an idle spell. */
void helper_rouse(void);
/* Whether it has a core of its own, so that a caller does well to leave long work to it. */
bool helper_has_core(void);
void helper_stop(void);
/* Stops it for the rest of the job. Requests then move on only inside libcoll's calls. */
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

/* Tells the helper that a thread of the program's moves things on itself. */
static inline void helper_note_polling(void)
{
    atomic_store_explicit(&program_has_polled, true, memory_order_relaxed);
}

#endif
