/* Sleeping until another thread or process says so, or the time is up. */
#ifndef SUPPORT_SYSTEM_FUTEX_H
#define SUPPORT_SYSTEM_FUTEX_H

#include <stdatomic.h>

/* Sets the word, and sleeps while it stays set. With NULL it just sleeps. */
void futex_sleep(atomic_int *word, double seconds);
/* Clears the word, and wakes all who sleep on it. */
void futex_wake(atomic_int *word);

#endif
