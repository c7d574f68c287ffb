#include "transport/shared_memory/frames.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

bool area_claim(area *free, int users)
{
    int none = 0;
    if (atomic_load_explicit(&free->users, memory_order_relaxed) ||
        !atomic_compare_exchange_strong(&free->users, &none, users))
        return false;
    uint64_t used = atomic_load_explicit(&free->left, memory_order_relaxed);
    for (uint64_t i = 0; i < RING_UNITS && i < used; i++)
        atomic_store_explicit(&free->cells[i].signal, 0, memory_order_relaxed);
    atomic_store_explicit(&free->left, 0, memory_order_relaxed);
    return true;
}

void frames_abandon(frames *ring)
{
    for (int i = 0; ring->areas && i < ring->count; i++)
        atomic_fetch_sub_explicit(&ring->areas[i]->users, 1, memory_order_release);
}

void frames_look_back(frames *ring)
{
    ring->all_left = UINT64_MAX;
    for (int i = 0; i < ring->count; i++)
        ring->all_left = smaller(ring->all_left,
                                 atomic_load_explicit(&ring->areas[i]->left, memory_order_acquire));
}

void futex_wake(atomic_int *futex)
{
    atomic_store_explicit(futex, 0, memory_order_relaxed);
    syscall(SYS_futex, futex, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

void futex_sleep(atomic_int *futex, double seconds)
{
    struct timespec limit = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
    if (!futex) {
        nanosleep(&limit, NULL);
        return;
    }
    atomic_store(futex, 1);
    syscall(SYS_futex, futex, FUTEX_WAIT, 1, &limit, NULL, 0);
}
