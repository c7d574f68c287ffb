/* The helper thread. It finishes requests, and UCX's own leftovers, while the program computes or
 * blocks elsewhere. It never calls the host. */
#ifndef RUNTIME_HELPER_H
#define RUNTIME_HELPER_H

#include "support/basics.h"

#include <pthread.h>

/* There may be work for it soon. This costs a system call only after an idle spell. */
void helper_rouse(void);
void helper_note_network_use(void);
/* Whether it has a core of its own, so that a caller does well to leave long work to it. */
bool helper_has_core(void);
void helper_stop(void);

/* Starts a thread of libcoll's, on which none of the program's signals can land. */
bool thread_start(pthread_t *thread, void *(*body)(void *), const char *name);

#endif
