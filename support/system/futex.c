#include "support/system/futex.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void futex_sleep(atomic_int *word, double seconds)
{
    struct timespec limit = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
    if (!word) {
        nanosleep(&limit, NULL);
        return;
    }
    atomic_store(word, 1);
    syscall(SYS_futex, word, FUTEX_WAIT, 1, &limit, NULL, 0);
}

void futex_wake(atomic_int *word)
{
    atomic_store_explicit(word, 0, memory_order_relaxed);
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}
