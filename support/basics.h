/* Small helpers for every layer: arithmetic, hashing and the clock. They are inline, keep no state
 * and need only libc, so any thread and the preloaded libraries may use them. */
#ifndef SUPPORT_BASICS_H
#define SUPPORT_BASICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
/* For the fast path of short calls, where the compiler's own inlining costs a third more
 * instructions. */
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define CACHE_LINE ((size_t)64)

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}
static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}
static inline int fewer(int a, int b)
{
    return a < b ? a : b;
}
static inline int more(int a, int b)
{
    return a > b ? a : b;
}
static inline size_t divide_up(size_t value, size_t unit)
{
    return value / unit + (value % unit != 0);
}
static inline size_t round_up(size_t value, size_t unit)
{
    return divide_up(value, unit) * unit;
}
static inline size_t round_down(size_t value, size_t unit)
{
    return value - value % unit;
}

static inline size_t greatest_common_divisor(size_t a, size_t b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}

/* Returns base + offset. Unlike pointer arithmetic, this is defined for a NULL base, such as
 * MPI_BOTTOM. */
static inline char *address_at(const void *base, ptrdiff_t offset)
{
    return (char *)((uintptr_t)base + (uintptr_t)offset); // NOLINT(performance-no-int-to-ptr)
}

/* Folds a word into a running hash. Not for secrets. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 29);
}

static inline uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; text && *text; text++)
        hash = hash_word(hash, (unsigned char)*text);
    return hash_word(hash, 0x100);
}

/* Tells the core that this thread is waiting for another. */
static inline void spin_once(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
