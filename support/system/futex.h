/* Blocks a thread until another thread or process wakes it, or a timeout passes. The word may lie
 * in shared memory. Waiting ranks, the helper thread and the directory use this. A wake-up that
 * comes just before the sleep is lost, so callers must check their condition again after each
 * timeout. */
#ifndef SUPPORT_SYSTEM_FUTEX_H
#define SUPPORT_SYSTEM_FUTEX_H

#include <stdatomic.h>

/* Sets the word to 1, and sleeps until it is woken or `seconds` have passed. With a NULL word, it
 * only sleeps. */
void futex_sleep(atomic_int *word, double seconds);
/* Clears the word, and wakes all who sleep on it. */
void futex_wake(atomic_int *word);

#endif
