/* The processor's own time counter, for use on the call path: reading it takes a few nanoseconds,
 * and no floating-point arithmetic. Its rate is known only roughly, so use it to pace work, as the
 * polling and the memory manager do, and not to report times. */
#ifndef SUPPORT_TIME_TICKS_H
#define SUPPORT_TIME_TICKS_H

#include "support/basics.h"

#include <stdatomic.h>

typedef uint64_t ticks;

static inline ticks ticks_now(void)
{
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    ticks count;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
    return count;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (ticks)now.tv_sec * 1000000000 + (ticks)now.tv_nsec;
#endif
}

static inline ticks ticks_in_microseconds(uint64_t microseconds)
{
#if defined(__x86_64__)
    return microseconds * 2500; /* the counter runs at the nominal clock rate, 2 to 4 GHz */
#elif defined(__aarch64__)
    ticks a_second;
    __asm__("mrs %0, cntfrq_el0" : "=r"(a_second));
    return microseconds * a_second / 1000000;
#else
    return microseconds * 1000;
#endif
}

/* The time until which some work is put off. A zeroed deadline is due. It needs no lock: if threads
 * overwrite each other's times, or a thread moves to a core whose counter differs, the deadline
 * only becomes due early. */
typedef struct deadline {
    _Atomic ticks set_at, length;
} deadline;

static inline bool deadline_is_due(const deadline *work, ticks now)
{
    return now - atomic_load_explicit(&work->set_at, memory_order_relaxed) >=
           atomic_load_explicit(&work->length, memory_order_relaxed);
}

static inline void deadline_set(deadline *work, ticks now, ticks length)
{
    atomic_store_explicit(&work->set_at, now, memory_order_relaxed);
    atomic_store_explicit(&work->length, length, memory_order_relaxed);
}

#endif
